"""A model and a curator's rules, ready to find terms."""

import hashlib
import threading
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import Literal

from termdex.errors import ModelError
from termdex.paper import Term
from termdex.tagging import keys, terms, tokens
from termdex.tagging.manifest import locate, read_manifest, verify
from termdex.tagging.rules import Rules
from termdex.tagging.spans import SpanModel

Device = Literal["auto", "cpu", "cuda"]

_KINDS = {"bilstm": "BilstmModel", "crf": "CrfModel", "teacher": "TeacherModel"}


class Tagger:
    """Cheap to make and to send to another process: the model loads on first use."""

    def __init__(
        self, model: str | Path = "default", rules: Path | None = None, device: Device = "auto", threads: int = 1
    ) -> None:
        self._device, self._threads = device, threads
        self._folder = locate(model)
        self._manifest = read_manifest(self._folder)
        if self._manifest.kind not in _KINDS:
            raise ModelError(f"{model} is a {self._manifest.kind} model; this termdex runs {', '.join(_KINDS)}")
        self._model: SpanModel | None = None
        self._lock = threading.RLock()
        self.rules = Rules.load(rules) if rules else Rules()
        self.languages = tuple(self._manifest.languages)
        parts = (self._manifest.digest(), tokens.VERSION, keys.VERSION, terms.VERSION)
        self.fingerprint = f"{hashlib.sha256(repr(parts).encode()).hexdigest()[:12]}.{self.rules.digest}"

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_model": None, "_lock": None}

    def __setstate__(self, state: dict[str, object]) -> None:
        vars(self).update(state, _lock=threading.RLock())

    @property
    def device(self) -> str:
        """What the model really runs on."""
        return self.load().device

    @property
    def on_gpu(self) -> bool:
        """Loads the model only where a GPU is possible."""
        from importlib.metadata import distributions

        possible = self._device != "cpu" and any(distributions(name="onnxruntime-gpu"))
        return possible and self.device == "cuda"

    def load(self) -> SpanModel:
        with self._lock:
            if self._model is None:
                verify(self._folder, self._manifest)
                kind = self._manifest.kind
                model_class = getattr(import_module(f"termdex.tagging.{kind}"), _KINDS[kind])
                self._model = model_class(self._folder, self._manifest, self._device, self._threads)
            return self._model

    def find_terms(self, texts: Sequence[tuple[str, str]], languages: Sequence[str]) -> list[list[Term]]:
        """The model's terms for each title and abstract, before `rules`; none where it lacks the language."""
        known = [number for number, language in enumerate(languages) if language in self.languages]
        found: list[list[Term]] = [[] for _ in texts]
        texts, languages = [texts[number] for number in known], [languages[number] for number in known]
        words = tokens.tokenize([field for text in texts for field in text])
        if words.words:
            with self._lock:
                spans = self.load().find(words, languages)
            for number, ranked in zip(known, terms.collect_terms(texts, languages, words, spans), strict=True):
                found[number] = ranked
        return found
