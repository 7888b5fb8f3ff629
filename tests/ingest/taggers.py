"""Taggers whose terms a test can predict, and that misbehave on request. Other processes can import them."""

import os
import re
import signal
import time

from termdex.paper import TEXT_FIELDS, Mention, Term
from termdex.tagging.tagger import Tagger


class WordTagger(Tagger):
    """Its terms are the given words. It raises at POISON, dies at FATAL, and sleeps at SLEEP."""

    def __init__(self, *words, rules=None):
        super().__init__(rules=rules)
        self._arguments = words, rules
        self.fingerprint = f"{'-'.join(words)}.{self.fingerprint.rpartition('.')[2]}"
        self.seen = 0

    def __reduce__(self):
        return _restore, self._arguments

    def load(self):
        return None

    def find_terms(self, texts, languages):
        self.seen += len(texts)
        return [
            self._terms(text) if language in self.languages else []
            for text, language in zip(texts, languages, strict=True)
        ]

    def _terms(self, text):
        if "POISON" in text[0]:
            raise ValueError("cannot digest this")
        if "FATAL" in text[0]:
            os.kill(os.getpid(), signal.SIGKILL)
        if "SLEEP" in text[0]:
            time.sleep(600)
        mentions = {
            word: [
                Mention(field, *match.span())
                for field, value in zip(TEXT_FIELDS, text, strict=True)
                for match in re.finditer(word, value)
            ]
            for word in self._arguments[0]
        }
        return [Term(word.lower().rstrip("s"), word, 0.5, found) for word, found in mentions.items() if found]


def _restore(words, rules):
    return WordTagger(*words, rules=rules)
