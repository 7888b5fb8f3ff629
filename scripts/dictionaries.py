"""Reads WordNet and Hunspell dictionaries into maps from each form of a word to its dictionary form."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from wordfreq import get_frequency_dict

from termdex.tagging.folding import normalize

Forms = dict[str, str]

# Singulars and names that the dictionaries would take for plurals.
ENGLISH_KEPT = """agenda algaas analytics angeles ahlfors barnes bayes borcherds burgers capita chassis connes customs
    data dice does dubins erdos exafs gennes gibbs gmres goods gowers graphics gromacs hawkes higgs hopkins humanities
    jeans kramers kubernetes lammps lanczos langerhans langlands mars myers news nhanes nichols odds omics opera pandas
    peierls people potts pylori reynolds shingles simons stieltjes stokes vries waals xanes cerevisiae"""
# Nouns that are newer than WordNet, too short for the rules by ending, or not the field that their plural names.
ENGLISH_NOUNS = """api app bot cnn cpu dna dnn gan gnn gpu llm mab ode pde rct rna rnn snp svm uav analgesic biologic
    ceramic classic comic emoji harmonic heuristic metaheuristic metric therapeutic alzheimer crohn parkinson"""
ENGLISH_PLURALS = """algae:alga axes:axis bacteria:bacterium bases:base leaves:leaf lives:life oxen:ox
    overdoses:overdose plateaux:plateau simplices:simplex tableaux:tableau"""
FRENCH_KEPT = "cours fils fonds frais"
FRENCH_PLURALS = "cieux:ciel finaux:final yeux:oeil"
DUTCH_KEPT = """binnen boven data denken falen hals hartfalen hersenen leren leven lezen mazelen media overleden rekenen
    stress tegen vertrouwen"""
DUTCH_PLURALS = """crises:crisis eieren:ei koeien:koe leden:lid musea:museum schepen:schip steden:stad vaten:vat
    zaken:zaak"""


def _listed(kept: str, plurals: str) -> Forms:
    return {word: word for word in kept.split()} | dict(pair.split(":") for pair in plurals.split())


def _frequencies(language: str) -> defaultdict[str, float]:
    return defaultdict(float, get_frequency_dict(language))


def english(wordnet: Path) -> tuple[Forms, Forms]:
    """Ordinary words, and the names and exceptions from which no rule should be drawn."""
    frequency = _frequencies("en")
    written = set(_wordnet_words(wordnet / "data.noun"))
    added = set(ENGLISH_NOUNS.split())
    nouns = {word for word in written if word.islower()} | added
    names = {word.lower() for word in written} - nouns
    others = {word.lower() for kind in ("adj", "adv", "verb") for word in _wordnet_words(wordnet / f"data.{kind}")}
    forms = {word: word for word in nouns | others if frequency[word] or word.endswith("s")}
    for noun in sorted(nouns - added, key=lambda noun: (frequency[noun], noun)):
        plural = _english_plural(noun)
        # WordNet lists "physics" and "species" as nouns of their own, but so it does "values" and "methods".
        is_noun = plural in nouns and (plural.endswith("ics") or frequency[plural] > 15 * frequency[noun])
        is_name = plural in names and frequency[plural] > 2 * frequency[noun]
        if len(noun) > 2 and frequency[plural]:
            forms[plural] = plural if is_noun or is_name else noun
    forms |= {noun + "s": noun for noun in added}
    for plural, singular, *_ in map(str.split, (wordnet / "noun.exc").read_text().splitlines()):
        learned = len(plural) > 4 and re.search(
            r"(?:um|on) .*a$|us .*i$|a .*ae$|oo.* .*ee|man .*men$", f"{singular} {plural}"
        )
        regular = forms.get(plural, plural) != plural and frequency[forms[plural]] > frequency[singular]
        if (
            re.fullmatch("[a-z]+[^x]", plural)
            and singular in nouns
            and not regular
            and (learned or plural not in nouns | others | names)
        ):
            forms[plural] = singular

    kept = {word for word in names if word.endswith("s") and word not in forms}
    for word, share in get_frequency_dict("en").items():
        if word.isalpha() and word.endswith("s") and word not in forms:
            stems = (word[:-1], word.removesuffix("es"), re.sub("ies$", "y", word))
            singular = max(frequency[stem] for stem in stems if stem != word)
            if word.endswith("ics") or (word[:-1] not in forms and share > max(1e-7, 15 * singular)):
                kept.add(word)
    return forms | _listed("", ENGLISH_PLURALS), {word: word for word in kept} | _listed(ENGLISH_KEPT, "")


def _wordnet_words(path: Path) -> Iterator[str]:
    for line in path.read_text().splitlines():
        if not line.startswith(" "):
            cells = line.split()
            yield from filter(str.isalpha, cells[4 : 4 + 2 * int(cells[3], 16) : 2])


def _english_plural(noun: str) -> str:
    endings = {
        "sis$": "ses",
        "(?<=[^aeiou])y$": "ies",
        "([sxz]|[cs]h)$": r"\1es",
        "(?<=..)(?<!hu)man$": "men",
        "$": "s",
    }
    return next(re.sub(ending, plural, noun) for ending, plural in endings.items() if re.search(ending, noun))


def _hunspell(dictionary: Path) -> Iterator[tuple[str, list[str], str, list[tuple[str, str, str]]]]:
    """Each entry's word, flags and tags, and its inflected forms with the flag and tags that gave each."""
    affixes, entries = (normalize(dictionary.with_suffix(kind).read_text("utf-8")) for kind in (".aff", ".dic"))
    suffixes = defaultdict(list)
    for cells in map(str.split, affixes.splitlines()):
        if cells[:1] == ["SFX"] and len(cells) > 4:
            cut, add = (part.partition("/")[0].strip("0") for part in cells[2:4])
            suffixes[cells[1]].append((cut, add, re.compile(cells[4] + "$"), " ".join(cells[5:])))
    for line in entries.splitlines():
        entry, _, tags = line.partition(" ")
        word, _, letters = entry.partition("/")
        flags = re.findall("..", letters)
        if word.isalpha():
            forms = [
                (word.removesuffix(cut) + add, flag, form_tags)
                for flag in flags
                for cut, add, condition, form_tags in suffixes[flag]
                if word.endswith(cut) and (word + add).isalpha() and condition.search(word)
            ]
            yield word, flags, tags, forms


def french(dictionary: Path) -> tuple[Forms, Forms, set[str], set[str]]:
    """Singulars, masculines of the adjectives that are no nouns, names, and finite verbs."""
    frequency = _frequencies("fr")
    plurals: Forms = {}
    masculines: Forms = {}
    singulars, nouns, names, verbs = set(), set(), set(), set()
    for word, _, tags, forms in _hunspell(dictionary):
        if not word.islower():
            names.add(word.lower())
            continue
        if "po:v" in tags:
            verbs |= {form for form, _, kind in forms if "po:ppas" not in kind}
            forms = [form for form in forms if "po:ppas" in form[2]]
            word = min((form for form, *_ in forms), key=len, default=word)
        own = {form for form, _, kind in forms if "is:sg" in kind} | {word}
        singulars |= own
        if "po:adj" in tags or "po:v" in tags:
            masculines |= dict.fromkeys(own, word)
        if "po:nom" in tags:
            nouns |= own
        for form, _, kind in forms:
            if "is:pl" in kind and form[-1] in "sx":
                plurals[form] = form[:-1] if form[:-1] in own else word
    unchanged = {word: word for word in singulars}
    number = {
        form: word for form, word in plurals.items() if form not in singulars or frequency[word] > frequency[form]
    }
    gender = {form: word for form, word in masculines.items() if form not in nouns}
    return unchanged | number | _listed(FRENCH_KEPT, FRENCH_PLURALS), unchanged | gender, names, verbs


def dutch(dictionary: Path) -> tuple[Forms, Forms, Forms, set[str]]:
    """Singulars, bare forms of adjectives, the same without those that are nouns too, and names."""
    frequency = _frequencies("nl")
    entries = sorted(_hunspell(dictionary), key=lambda entry: frequency[entry[0]])
    flags_of = defaultdict(set)
    plurals = _listed("", DUTCH_PLURALS)
    adjectives: Forms = {}
    for word, flags, _, forms in entries:
        if word.islower():
            flags_of[word] |= set(flags)
            for form, flag, _ in forms:
                if flag in ("Aa", "Al", "Am", "An", "Ar"):
                    adjectives[form] = word
                elif flag in ("Zk", "Zm"):  # nouns made from adjectives
                    plurals[form] = re.sub("heden$", "heid", form).removesuffix("n")
                elif flag[0] == "Z" and not form.endswith("ica"):
                    plurals[form] = word
    nouns = {word for word, flags in flags_of.items() if any(flag[0] == "Z" for flag in flags - {"Zk", "Zm"})}
    # Many plurals stand in the dictionary as words of their own. The shorter ones may end the longer ones.
    countable = nouns | {word for word, flags in flags_of.items() if any(flag[0] == "Y" for flag in flags)}
    for form in sorted(flags_of.keys() - nouns - plurals.keys(), key=lambda form: (len(form), form)):
        singulars = [word for word in _dutch_singulars(form) if len(word) > 2]
        found = [word for word in singulars if word in countable]
        if not any(flag[0] in "VP" for flag in flags_of[form]):
            found += [form[:cut] + plurals[form[cut:]] for cut in range(3, len(form) - 4) if form[cut:] in plurals]
            found += [word for word in singulars if any(flag[0] == "C" for flag in flags_of.get(word, ()))]
        if found:
            plurals[form] = found[0]
    number = {word: word for word in flags_of.keys() | adjectives.keys()}
    number |= {
        form: word for form, word in plurals.items() if form not in nouns or frequency[word] > 3 * frequency[form]
    }
    agreement = {word: word for word in flags_of if word.endswith(("e", "ë"))} | adjectives
    alone = agreement | {word: word for word in nouns & adjectives.keys()}
    return number | _listed(DUTCH_KEPT, DUTCH_PLURALS), agreement, alone, {word.lower() for word, *_ in entries}


def _dutch_singulars(form: str) -> list[str]:
    """What a form may be the plural of, likeliest first."""
    if not form.endswith(("en", "ën")):
        return [form[:-1]] if form.endswith("s") and not form.endswith("ss") else []
    stem = re.sub("v$", "f", re.sub("z$", "s", form[:-2]))
    for plural, singular in {"hed$": "heid", "sted$": "stad", "(kind|ei|volk|lied|blad|rund)er$": r"\1"}.items():
        stem = re.sub(plural, singular, stem)
    long_vowel = re.sub(r"(?<![aeiou])([aeou])([^aeiou])$", r"\1\1\2", stem)
    return [re.sub(r"([^aeiou])\1$", r"\1", long_vowel), form[:-2] + "e", stem]
