"""The recipe's stages that need the transformer, and that a GPU does a hundred times faster."""

from pathlib import Path

from safetensors.torch import load_model, save_model

from termdex.training.job import Say
from termdex.training.shards import Work, finishing, load_examples, save_labels
from termdex.training.targets import styles_of, tokens_of
from termdex.training.transformer import PASSES, Transformer


def taught(work: Work, base: str, device: str, seed: int, say: Say) -> Transformer:
    """The teacher, trained now unless the work folder has it."""
    examples = load_examples(work.labelled)
    teacher = Transformer(base, styles_of(examples), work.tokenizer, device)
    if work.teacher_weights.exists():
        load_model(teacher, work.teacher_weights)
    else:
        teacher.fit(examples, PASSES, seed, say)
        with finishing(work.teacher_weights) as partial:
            save_model(teacher, str(partial))
    return teacher


def label(teacher: Transformer, shards: list[Path], say: Say) -> None:
    for number, shard in enumerate(shards, 1):
        say(f"Labelling part {number} of {len(shards)}")
        tokens = tokens_of(load_examples(shard))
        save_labels(shard, tokens, teacher.predict(tokens))
