import copy

import pytest
from hypothesis import given
from hypothesis import strategies as st

from termdex.errors import InputError
from termdex.paper import Mention, Term
from termdex.tagging.keys import term_key
from termdex.tagging.rules import Rules
from termdex.tagging.rules_file import Rule
from tests.tagging.test_keys import SPELLINGS

TEXT = "Patients with heart attacks or myocardial infarction (MI) took aspirin. MI recurred."


def term(label, score, abbreviations=()):
    start = TEXT.index(label)
    return Term(term_key(label, "en"), label, score, [Mention("abstract", start, start + len(label))], abbreviations)


FOUND = [term("heart attacks", 0.9), term("Patients", 0.6), term("myocardial infarction", 0.5, ("MI",))]


@pytest.fixture
def load(tmp_path):
    def load(content):
        path = tmp_path / "rules.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return Rules.load(path)

    return load


def keys(rules, language="en"):
    return [each.key for each in rules.apply(FOUND, ("", TEXT), language)]


def tagged(entry, text, language="en"):
    terms = Rules([Rule("always", entry, "", "", 1)]).apply([], ("", text), language)
    return [text[mention.start : mention.end] for each in terms for mention in each.mentions]


def test_block_takes_any_spelling(load):
    assert keys(load("block,PATIENT\nblock,heart-attack")) == ["myocardial infarction"]


def test_merge_joins_mentions_and_leaves_the_model_terms_alone(load):
    before = copy.deepcopy(FOUND)
    merged, _ = load("merge,heart attack,Myocardial infarction").apply(FOUND, ("", TEXT), "en")
    mentions = FOUND[0].mentions + FOUND[2].mentions
    assert merged == Term("myocardial infarction", "Myocardial infarction", 0.9, mentions, ("MI",), ("heart attack",))
    assert before == FOUND


def test_renames_follow_a_chain_and_a_block_comes_last(load):
    assert keys(load("rename,subject,participant\nrename,patients,subjects"))[1] == "participant"
    assert keys(load("merge,heart attack,patient\nblock,patient")) == ["myocardial infarction"]


def test_always_adds_what_the_model_missed(load):
    terms = load("always,Aspirin,acetylsalicylic acid\nalways,heart attack\nalways,MI").apply(FOUND, ("", TEXT), "en")
    assert terms[:2] == FOUND[:2]
    assert [each.key for each in terms[2:]] == ["myocardial infarction", "acetylsalicylic acid"]
    assert [TEXT[mention.start : mention.end] for mention in terms[3].mentions] == ["aspirin"]


def test_a_rule_can_hold_for_one_language(load):
    rules = load("block,patient,,French")
    assert "patient" in keys(rules, "en")
    assert "patient" not in keys(rules, "fr")


@pytest.mark.parametrize(("language", "key", "spelling"), [case for case in SPELLINGS if not {*case[2]} & {*"$\u00ad"}])
def test_always_matches_any_spelling(language, key, spelling):
    assert tagged(key, f"(1) {spelling}, xyz", language) == [spelling]
    assert tagged(spelling, f"(1) {key}, xyz", language) == [key] or spelling.isupper()


@pytest.mark.parametrize(
    ("entry", "text", "expected"),
    [
        ("cell line", "One cell. Lines follow, cell, line.", []),
        ("C", "C++ and C# or C.", ["C"]),
        ("C++", "C++ and C# or C.", ["C++"]),
        ("AIDS", "Aid and aids in AIDS", ["AIDS"]),
        ("CAN", "A CAN bus can fail.", ["CAN"]),
        ("p5", "p53 and p5", ["p5"]),
        ("BRCA1", "😀 BRCA1-associated", ["BRCA1"]),
        ("Fe(III)", "Reduced Fe(III) oxides", ["Fe(III)"]),
    ],
)
def test_always_matches_whole_terms_only(entry, text, expected):
    assert tagged(entry, text) == expected


@given(st.text("ab1 -.'+é\n", max_size=40), st.text("ab1 -+é", min_size=1, max_size=5))
def test_a_match_has_the_entry_key(text, entry):
    assert {term_key(found, "en") for found in tagged(entry, text)} <= {term_key(entry, "en")}


@pytest.mark.parametrize(
    "content",
    [
        'rule,term,to\r\nblock,"étude, pilote",\r\nmerge,a b,c\r\n'.encode("utf-8-sig"),
        "Our rules;;\n;;\nRule;Term;To\nMerge;a b;c\n;;\nBLOCK; étude, pilote ;\n".encode("cp1252"),
        "note\tto\tterm\trule\nwhy\tc\ta b\trename\n\t\tétude, pilote\tblock\n".encode("utf-16"),
        '# Ours, all; of them\n\nblock, "étude, pilote"\nmerge, a b, c\nmerge, a b, c',
    ],
)
def test_the_digest_follows_the_rules_and_not_the_file(load, content):
    digest = load('block,"étude, pilote"\nmerge,a b,c\n').digest
    assert load(content).digest == digest
    assert load('block,"étude, pilote"\nmerge,a b,d\n').digest != digest


@pytest.mark.parametrize("content", ["", "# none yet\n", "rule,term,to\n"])
def test_a_file_without_rules_is_as_good_as_none(load, content):
    assert not load(content)
    assert load(content).digest == Rules().digest


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("block,a\nblok,b", "line 2: 'blok' is no rule"),
        ("blok,a\nblock,b", "line 1: 'blok' is no rule"),
        ("block,a\n\nblock,", "line 3: block needs a term"),
        ("merge,a", "line 1: merge needs a second term"),
        ("block,Pressure, Arterial", "line 1: block takes one term"),
        ("merge,a,b,klingonese", "line 1: 'klingonese' is no language"),
        ("rule,term\nalways,Pressure, Arterial", "line 2: there are more than 2 cells"),
        ('block,"a\nblock,b\n', "line 1: .* quotation mark"),
        ("merge,cat,dog\nmerge,cats,fish", "line 2: .* line 1"),
        ("merge,cat,dog\nmerge,dogs,cats", "line 1: other rules turn 'dog' back"),
        (bytes(range(256)), "this is no text"),
    ],
)
def test_a_fault_is_named_with_its_file_and_line(load, content, message):
    with pytest.raises(InputError, match=f"rules.csv: {message}"):
        load(content)


def test_a_missing_or_damaged_file_is_named(tmp_path):
    (tmp_path / "damaged.xlsx").write_text("block,a")
    for name in ("absent.csv", "damaged.xlsx"):
        with pytest.raises(InputError, match=name):
            Rules.load(tmp_path / name)
