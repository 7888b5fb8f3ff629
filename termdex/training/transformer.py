"""The teacher's network: a pretrained transformer with one span scorer for each style of labelling."""

import math
import random
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from transformers import AutoModel, AutoTokenizer, get_linear_schedule_with_warmup

from termdex.errors import ModelError
from termdex.tagging.decoding import SCORES, WIDTH, room, span_logits
from termdex.tagging.spans import Floats
from termdex.tagging.teacher import KEYWORDS, Batch, Pieces, Window, style_logits, windows
from termdex.tagging.tokens import Tokens, owners
from termdex.training.example import Example
from termdex.training.job import Say
from termdex.training.targets import GLOSSARY, Marks, glossary_marks, span_marks, tokens_of

DEFAULT_BASE = "FacebookAI/xlm-roberta-base"
PASSES = 4

# Windows in a step.
_BATCH = {"cpu": 8, "cuda": 32}


class Transformer(torch.nn.Module):  # type: ignore[misc]
    """`folder` receives the tokenizer's files."""

    def __init__(self, base: str, styles: list[str], folder: Path, device: str) -> None:
        super().__init__()
        if device == "cuda" and not torch.cuda.is_available():
            raise ModelError("--device cuda needs an NVIDIA GPU and a CUDA build of PyTorch")
        self.device = "cuda" if device != "cpu" and torch.cuda.is_available() else "cpu"
        try:
            self.encoder = AutoModel.from_pretrained(base, add_pooling_layer=False, dtype=torch.float32)
            AutoTokenizer.from_pretrained(base).save_pretrained(folder)
        except (OSError, ValueError) as error:
            raise ModelError(f"cannot load the transformer {base}: {str(error).splitlines()[0]}") from error
        self.styles, self.pieces = styles, Pieces(folder)
        self.scorer = torch.nn.Linear(self.encoder.config.hidden_size, SCORES * len(styles))
        torch.nn.init.constant_(self.scorer.bias, -1.0)
        # The lower layers are what carries terms over to other fields and languages.
        layers = self.encoder.encoder.layer
        for part in (self.encoder.embeddings, *layers[: len(layers) // 4]):
            part.requires_grad_(False)
        self.to(self.device)

    def forward(self, ids: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        scores: torch.Tensor = self.scorer(self.encoder(input_ids=ids, attention_mask=mask).last_hidden_state)
        return scores

    def predict(self, tokens: Tokens) -> Floats:
        """Logits by width, style and first token."""
        self.eval()
        with torch.inference_mode():
            size = 256 if self.device == "cuda" else 8
            return style_logits(
                tokens, self.pieces, lambda batch: self._scores(batch).cpu().numpy(), len(self.styles), size
            )

    def fit(self, examples: Sequence[Example], passes: int, seed: int, say: Say) -> None:
        torch.manual_seed(seed)
        tokens = tokens_of(examples)
        marks, taught = self._targets(examples, tokens)
        fits = np.arange(WIDTH)[:, None] < room(tokens.sentences)
        order = _schedule(examples, tokens, passes, seed)
        size = _BATCH[self.device]
        steps = math.ceil(len(order) / size)
        # Deeper transformers need a gentler rate.
        rate = 6e-4 / max(self.encoder.config.num_hidden_layers, 12)
        optimizer = torch.optim.AdamW(
            [{"params": self.encoder.parameters(), "lr": rate}, {"params": self.scorer.parameters(), "lr": 1e-3}],
            fused=True,
        )
        schedule = get_linear_schedule_with_warmup(optimizer, steps // 12, steps)
        self.train()
        for step in range(steps):
            batch = self.pieces.batch(tokens, order[step * size : (step + 1) * size])
            scores = self._scores(batch).flatten(0, 1)[batch.heads]
            logits = span_logits(scores.T.reshape(SCORES, len(self.styles), -1), torch)
            wanted = marks[:, :, batch.words], fits[:, None, batch.words] & taught[:, batch.words]
            truth, weight = (torch.tensor(array, device=self.device).float() for array in wanted)
            loss = torch.nn.functional.binary_cross_entropy_with_logits(logits, truth, weight, reduction="sum")
            (loss / len(batch.words)).backward()
            torch.nn.utils.clip_grad_norm_(self.parameters(), 1.0)
            optimizer.step()
            optimizer.zero_grad()
            schedule.step()
            if step % 25 == 0:
                say(f"Teacher: step {step + 1} of {steps}, loss {loss.item() / len(batch.words):.3f}")

    def _scores(self, batch: Batch) -> torch.Tensor:
        with torch.autocast(self.device, torch.bfloat16):
            scores: torch.Tensor = self(*(torch.tensor(array, device=self.device) for array in batch[:2]))
        return scores.float()

    def _targets(self, examples: Sequence[Example], tokens: Tokens) -> tuple[Marks, Marks]:
        """The marks by width, style and token, and which styles each token teaches."""
        style = np.array([self.styles.index(example.style) for example in examples])[owners(tokens.texts[::2])]
        taught = np.arange(len(self.styles))[:, None] == style
        marks = span_marks(tokens, [example.spans for example in examples])[:, None] & taught
        if KEYWORDS in self.styles:
            keywords, glossary = self.styles.index(KEYWORDS), self.styles.index(GLOSSARY)
            marks[:, glossary], taught[glossary] = glossary_marks(tokens, marks[:, keywords]), taught[keywords]
        return marks, taught


def _schedule(examples: Sequence[Example], tokens: Tokens, passes: int, seed: int) -> list[Window]:
    """The windows to train on, shuffled. A large corpus gets fewer passes, so that it does not drown the small ones."""
    paper, chance = owners(tokens.texts[::2]), random.Random(seed)
    by_style: dict[str, list[Window]] = {}
    for window in windows(tokens):
        by_style.setdefault(examples[paper[window[0]]].style, []).append(window)
    order = []
    for found in by_style.values():
        chance.shuffle(found)
        order += (found * passes)[: round(36 * passes * math.sqrt(len(found)))]
    chance.shuffle(order)
    return order
