"""What a new student knows of words before training: XLM-R's sub-words, and how common words are."""

import math
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from zlib import crc32

import numpy as np
from sentencepiece import SentencePieceProcessor, sentencepiece_model_pb2
from transformers import AutoModel
from transformers.utils.hub import cached_file
from wordfreq import get_frequency_dict

from termdex.tagging.spans import Floats
from termdex.tagging.words import BAND_STEPS, PIECE_SIZE, Subwords, plain

_SOURCE = "FacebookAI/xlm-roberta-base"
_LANGUAGES = ("en", "fr", "nl")
_RAREST = 5e-8


def write_lexicon(words: Iterable[str], folder: Path) -> Floats:
    """Write the files that `Subwords` reads, for text with these words, and return the sub-words' first vectors."""
    _write_frequencies(folder / Subwords.FILES[1])
    proto = Path(cached_file(_SOURCE, "sentencepiece.bpe.model") or "").read_bytes()
    forms = list(set(map(plain, words)))
    uses = Counter(piece for word in SentencePieceProcessor(model_proto=proto).encode(forms) for piece in word)
    model = sentencepiece_model_pb2.ModelProto.FromString(proto)
    # The first three pieces are special, and single characters let any word be spelled.
    kept = [
        (number, piece)
        for number, piece in enumerate(model.pieces)
        if number < 3 or uses[number] > 1 or (len(piece.piece) == 1 and piece.piece < "\u0400")
    ]
    pruned = sentencepiece_model_pb2.ModelProto(
        pieces=[piece for _, piece in kept], trainer_spec=model.trainer_spec, normalizer_spec=model.normalizer_spec
    )
    (folder / Subwords.FILES[0]).write_bytes(pruned.SerializeToString())

    # XLM-R's table has one more special row than its sub-word model.
    table = AutoModel.from_pretrained(_SOURCE).get_input_embeddings().weight.detach().numpy()
    vectors = table[[number + 1 for number, _ in kept]]
    vectors -= vectors.mean(axis=0)
    reduced = vectors @ np.linalg.eigh(vectors.T @ vectors)[1][:, -PIECE_SIZE:]
    scaled: Floats = (0.5 * reduced / reduced.std()).clip(-2, 2)
    return scaled


def _write_frequencies(path: Path) -> None:
    bands: dict[int, list[int]] = {}
    for column, language in enumerate(_LANGUAGES):
        for word, frequency in get_frequency_dict(language).items():
            if frequency >= _RAREST:
                band = min(1 + int(3 * math.log10(frequency / _RAREST)), BAND_STEPS - 1)
                bands.setdefault(crc32(word.encode()), [0] * len(_LANGUAGES))[column] = band
    hashes = sorted(bands)
    np.savez(path, hashes=np.array(hashes, np.uint32), bands=np.array([bands[key] for key in hashes], np.uint8))
