"""Each layout of labelled texts."""

import json

import pytest

from termdex.errors import InputError
from termdex.training.corpora import Reading, read_corpora, read_examples
from termdex.training.scoring import quoted


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def terms(path, **how):
    return [quoted(example.text, example.spans) for example in read_examples(path, **how)]


def acter_domain(name):
    labels = f"en/{name}/annotated/annotations"
    return {
        f"en/{name}/annotated/texts/{name}_en_01.txt": "Wind  turbines (in Ghent) catch wind.",
        f"{labels}/sequential_annotations/iob_annotations/with_named_entities/{name}_en_01_seq_terms_nes.tsv": (
            "Wind\tB\nturbines\tI\n(\tO\nin\tO\nGhent\tB\n)\tO\ncatch\tO\nwind\tO\n.\tO\n"
        ),
        f"{labels}/unique_annotation_lists/{name}_en_terms.tsv": "wind\tCommon_Term\n",
        f"{labels}/unique_annotation_lists/{name}_en_terms_nes.tsv": "wind\tCommon_Term\nghent\tNamed_Entity\n",
    }


def test_acter_has_nested_terms_and_keeps_its_test_domain_apart(tmp_path):
    write(tmp_path, acter_domain("wind") | acter_domain("htfl"))
    assert terms(tmp_path) == [["Wind", "Wind  turbines", "Ghent"]]
    assert [example.group for example in read_examples(tmp_path / "en")] == ["wind"]
    (corpus,) = read_corpora(tmp_path / "en" / "htfl", Reading())
    assert corpus.term_lists == {"term list with entities": {"wind", "ghent"}, "term list without entities": {"wind"}}


def test_rdtec_gives_each_annotators_file_once_and_no_title(tmp_path):
    xml = (
        '<Paper acl-id="X1"><Title>Parsing</Title><Section><S>We use <term class="tech">chart <term>parsers</term> '
        "</term>&amp; more.</S>\n<S><term>Tags</term> help.</S></Section></Paper>"
    )
    write(tmp_path, {"annotator1/x.xml": xml, "annotator2/x.xml": xml, "double_annotated_files/x.xml": xml})
    first, second = read_examples(tmp_path)
    assert first.text == "We use chart parsers & more. Tags help."
    assert quoted(first.text, first.spans) == ["chart parsers", "parsers", "Tags"]
    assert first.group == second.group == "X1"


def test_coastterm_loses_its_unlabelled_sentences(tmp_path):
    rows = "We O|dug O|. O|Sea B|- I|level I|rose O|3 O|. O|5 O|m O|. O|".replace(" ", "\t").replace("|", "\n")
    labels = "human/annotations/sequential_annotations/iob_annotations/train/1.tsv"
    write(tmp_path, {labels: rows, "human/annotations/unique_annotations_lists/en_terms.tsv": ""})
    (example,) = read_examples(tmp_path)
    assert (example.text, example.spans) == ("Sea-level rose 3.5 m.", [(0, 9)])


@pytest.mark.parametrize(
    "content",
    [
        "Heart\tB\nvalves\tI\nstents\tB\nfail\tO\n\nLasers\tB",
        "\ufeffHeart NN B-TERM\r\nvalves NNS I-TERM\r\nstents NNS B-TERM\r\nfail VB O\r\n\r\nLasers NNS I-TERM\r\n",
        "# sent_id = 1\n1\tHeart\tB-T\n2\tvalves\tE-T\n3\tstents\tS-T\n4\tfail\tO\n\n1\tLasers\tS-T\n",
        "token\tlabel\nHeart\tb\nvalves\ti\nstents\tb\nfail\to\n\n\nLasers\tb\n",
    ],
)
def test_iob_in_its_usual_spellings(tmp_path, content):
    assert terms(write(tmp_path, {"a.conll": content}) / "a.conll") == [["Heart valves", "stents", "Lasers"]]


def test_iob_documents(tmp_path):
    write(tmp_path, {"marked.iob": "-DOCSTART- O\n\nion B\n\n" * 3, "unmarked.iob": "ion B\nflow O\n\n" * 50})
    assert terms(tmp_path / "marked.iob") == [["ion"]] * 3
    assert [len(found) for found in terms(tmp_path / "unmarked.iob")] == [20, 20, 10]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_brat_keeps_nested_terms_and_survives_other_line_ends(tmp_path, line_end):
    annotations = (
        "T1\tTask 7 12;13 20\theart failure\nT2\tTask 7 12\theart\nT3\tTask 0 5;13 20\tTitle failure\n"
        "*\tSynonym-of T1 T2\n#1\tAnnotatorNotes T1\ta note\n"
    )
    write(tmp_path, {"a.txt": "Title\n\nheart\nfailure".replace("\n", line_end), "a.ann": annotations})
    assert terms(tmp_path) == [["heart", "heart\nfailure"]]


@pytest.mark.parametrize(
    "content",
    [
        "heart valve\nstent\n",
        "My list\r\nNo;Term\r\n\r\n1;heart valve\r\n2;stent\r\n",
        "stent\nheart valve".encode("utf-16"),
    ],
)
def test_texts_with_a_term_list(tmp_path, content):
    write(tmp_path, {"terms.txt": content, "a.txt": "Heart valves and the term stents."})
    assert terms(tmp_path) == terms(tmp_path / "a.txt", terms=tmp_path / "terms.txt") == [["Heart valves", "stents"]]


def test_papers_are_cleaned_and_labelled_and_a_bad_record_is_named(tmp_path):
    paper = {"title": "On <i>lasers</i>", "abstract": "A laser shines.", "keywords": ["laser"], "split": "dev"}
    other = {"title": "Other", "split": "train"}
    write(tmp_path, {"a.jsonl": f"{json.dumps(paper)}\n{{broken\n{json.dumps(other)}\n"})
    said = []
    (example,) = read_examples(tmp_path / "a.jsonl", split="dev", say=said.append)
    assert (example.text, example.spans) == ("On lasers\n\nA laser shines.", [(3, 9), (13, 18)])
    assert "a.jsonl, line 2" in said[0]
    with pytest.raises(InputError, match="they have: dev, train"):
        read_examples(tmp_path / "a.jsonl", split="test", say=said.append)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.ann": "T1\tTerm 0 5\tlaser\n"}, r"cannot read .*a\.txt"),
        ({"a.ann": "T1\tTerm 0 5\tlaser\n", "a.txt": "other"}, r"a\.ann, line 1: the text has no 'laser'"),
        ({"a.ann": "\nT1\tTerm five\n", "a.txt": "laser"}, r"a\.ann, line 2: expected"),
        ({"a.ann": "", "a.txt": b"caf\xe9"}, r"a\.txt is not UTF-8"),
        ({"a.iob": "a B\nb I\nc X\nd O\ne O\n"}, r"a\.iob, line 3: expected"),
        ({"a.xml": "<Paper><S><term>a</S>"}, r"a\.xml is not well-formed"),
        ({"a.txt": "laser", "terms.txt": "\n"}, "holds no terms"),
    ],
)
def test_bad_files_are_named(tmp_path, files, message):
    with pytest.raises(InputError, match=message):
        read_examples(write(tmp_path, files))
