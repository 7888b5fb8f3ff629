"""A curator's rules: block, merge, rename and always-tag."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from operator import attrgetter
from pathlib import Path
from typing import Self

from msgspec.structs import replace

from termdex.errors import InputError
from termdex.paper import TEXT_FIELDS, Mention, Term, in_reading_order
from termdex.tagging.keys import term_key
from termdex.tagging.rules_file import Rule, read_rules
from termdex.tagging.thesaurus import Thesaurus

# Part of `tagged_with`: raise it whenever the same rules would give other terms.
VERSION = 1

NO_RULES = "0"

# The model passed these terms over, so they rank low unless the paper repeats them or has them in its title.
_MENTION_SCORE = {"title": 0.25, "abstract": 0.08}


class Rules:
    """`digest` changes with what the rules say, and not with their order, their comments or the file's format."""

    def __init__(self, rules: Sequence[Rule] = ()) -> None:
        self._rules = sorted(rules)
        self._by_language: dict[str, _KeyedRules] = {}
        said = dict.fromkeys("\t".join(rule[:4]) for rule in self._rules)
        self.digest = hashlib.sha256("\n".join([str(VERSION), *said]).encode()).hexdigest()[:8] if said else NO_RULES

    @classmethod
    def load(cls, path: Path) -> Self:
        """Read a rules file, and refuse one whose merges contradict each other."""
        rules = cls(read_rules(Path(path)))
        for language in sorted({rule.language or "en" for rule in rules._rules if rule.target}):
            if faults := rules._keyed(language).faults:
                raise InputError(f"{path}: {faults[0]}")
        return rules

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_by_language": {}}

    def __bool__(self) -> bool:
        return bool(self._rules)

    def apply(self, terms: list[Term], texts: tuple[str, str], language: str) -> list[Term]:
        """A paper's terms under the rules, best first. `terms` stay as they are; the result may share their parts."""
        return self._keyed(language).apply(terms, texts) if self._rules else terms

    def _keyed(self, language: str) -> "_KeyedRules":
        rules = self._by_language.get(language)
        if rules is None:
            rules = _KeyedRules([rule for rule in self._rules if rule.language in ("", language)], language)
            self._by_language[language] = rules
        return rules


class _KeyedRules:
    """The rules for papers in one language, by key."""

    def __init__(self, rules: list[Rule], language: str) -> None:
        self.faults: list[str] = []
        self._language = language
        self._blocked = {term_key(rule.term, language) for rule in rules if rule.action == "block"}
        self._entries = [text for rule in rules if rule.action == "always" for text in (rule.term, rule.target) if text]
        self._thesaurus: Thesaurus | None = None
        self._labels: dict[str, str] = {}
        self._targets = self._follow(self._merges(rules))
        aliases = defaultdict(list)
        for key, target in self._targets.items():
            aliases[target].append(key)
        self._aliases = {target: tuple(sorted(keys)) for target, keys in aliases.items()}

    def _merges(self, rules: list[Rule]) -> dict[str, tuple[str, Rule]]:
        merges: dict[str, tuple[str, Rule]] = {}
        # A rule for this language overrides one for all.
        for rule in sorted((rule for rule in rules if rule.target), key=lambda rule: not rule.language):
            key, target = term_key(rule.term, self._language), term_key(rule.target, self._language)
            self._labels.setdefault(target, rule.target)
            if key != target:
                other_target, other = merges.setdefault(key, (target, rule))
                if other_target != target and other.language == rule.language:
                    self.faults.append(
                        f"line {rule.line}: {rule.term!r} cannot become {rule.target!r}, "
                        f"because line {other.line} makes it {other.target!r}"
                    )
        return merges

    def _follow(self, merges: dict[str, tuple[str, Rule]]) -> dict[str, str]:
        """The key at the end of each chain of merges."""
        targets: dict[str, str] = {}
        for key in merges:
            chain: dict[str, None] = {}
            while key in merges and key not in targets and key not in chain:
                chain[key] = None
                key = merges[key][0]
            if key in chain:
                rule = merges[key][1]
                self.faults.append(f"line {rule.line}: other rules turn {rule.target!r} back into {rule.term!r}")
            targets |= dict.fromkeys(chain, targets.get(key, key))
        return targets

    def apply(self, terms: list[Term], texts: tuple[str, str]) -> list[Term]:
        found = {term.key: term for term in terms}
        if self._entries:
            self._add_entries(found, texts)
        ruled: dict[str, Term] = {}
        for key, term in found.items():
            target = self._targets.get(key, key)
            if key in self._blocked or target in self._blocked:
                continue
            if label := self._labels.get(target):
                term = replace(term, key=target, label=label, aliases=self._aliases.get(target, ()))
            ruled[target] = _combined(ruled[target], term) if target in ruled else term
        return sorted(ruled.values(), key=attrgetter("score"), reverse=True)

    def _add_entries(self, terms: dict[str, Term], texts: tuple[str, str]) -> None:
        self._thesaurus = self._thesaurus or Thesaurus(self._entries, self._language)
        listed: dict[str, Term] = {}
        for field, text in zip(TEXT_FIELDS, texts, strict=True):
            for key, start, end in self._thesaurus.find(text):
                if term := listed.get(key):
                    term.mentions.append(Mention(field, start, end))
                    term.score = round(term.score + (1 - term.score) * _MENTION_SCORE[field], 3)
                else:
                    listed[key] = Term(key, text[start:end], _MENTION_SCORE[field], [Mention(field, start, end)])
        # An abbreviation that the paper defines already counts under its long form.
        defined = {term_key(short, self._language): key for key, term in terms.items() for short in term.abbreviations}
        for key, term in listed.items():
            key = defined.get(key, key)
            terms[key] = _combined(terms[key], replace(term, score=0)) if key in terms else term


def _combined(term: Term, other: Term) -> Term:
    if term.mentions == other.mentions and not other.score:
        return term
    return replace(
        term,
        score=max(term.score, other.score),
        mentions=in_reading_order(*term.mentions, *other.mentions),
        abbreviations=tuple(dict.fromkeys(term.abbreviations + other.abbreviations)),
    )
