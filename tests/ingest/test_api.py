import subprocess
import sys

import pytest

import termdex
from termdex import Deletion, Paper, Query, TermdexError
from tests.commands import EXAMPLES, short_papers, write_lines
from tests.ingest.taggers import WordTagger

TAGGER = WordTagger("networks")


def test_every_exported_name_is_there():
    assert [getattr(termdex, name).__name__ for name in termdex.__all__] == termdex.__all__


def test_tag_text():
    paper = termdex.tag_text("Deep networks learn.", tagger=TAGGER)
    assert [term.key for term in paper.terms] == ["network"]


def test_tag_takes_paths_papers_and_dicts_and_changes_none():
    paper = Paper(title="On <i>networks</i>")
    tagged = list(termdex.tag([paper, {"id": "d", "abstract": "More networks", "shelf": 3}, EXAMPLES], tagger=TAGGER))
    assert len(tagged) == 42
    assert (tagged[0].title, tagged[1].extra) == ("On networks", {"shelf": 3})
    assert tagged[0].id
    assert paper == Paper(title="On <i>networks</i>")


def test_the_rows_of_a_data_frame_may_have_gaps():
    [paper] = termdex.tag([{"title": "On networks", "abstract": float("nan"), "year": 2020.0}], tagger=TAGGER)
    assert (paper.abstract, paper.year) == ("", 2020)


def test_processes_give_what_one_process_gives():
    papers = short_papers(1100)
    assert list(termdex.tag(papers, tagger=TAGGER, jobs=2)) == list(termdex.tag(papers, tagger=TAGGER, jobs=1))


@pytest.mark.parametrize("bad", [{"year": 2020}, {"title": "POISON"}, {"title": "x", "when": object()}, None, 3])
def test_a_bad_record_raises_unless_someone_takes_it(bad):
    papers = [{"title": "networks"}, bad]
    with pytest.raises(TermdexError, match="item 2"):
        list(termdex.tag(papers, tagger=TAGGER))
    rejects = []
    assert len(list(termdex.tag(papers, tagger=TAGGER, on_reject=rejects.append))) == 1
    assert [reject.place for reject in rejects] == ["item 2"]


def test_index_applies_records_in_their_order_across_processes(store):
    first = [{"id": "kept", "title": "Old", "abstract": "On networks."}, {"id": "gone", "title": "Gone"}]
    last = [{"id": "kept", "title": "New"}, Deletion("gone")]
    summary = termdex.index([*first, *short_papers(1100), *last], store, tagger=TAGGER, jobs=2)
    assert (summary.added, summary.replaced, summary.deleted) == (1102, 1, 1)
    kept = store.get("kept")
    assert (kept.title, kept.abstract, [term.key for term in kept.terms]) == ("New", "On networks.", ["network"])
    assert store.count(Query()) == 1101


def test_a_paper_that_fails_late_is_traced_to_its_line(tmp_path):
    file = write_lines(tmp_path / "papers.jsonl", [{"title": "networks"}, {"title": "POISON"}])
    summary = termdex.index(file, tmp_path / "store", tagger=TAGGER)
    assert summary.added == 1
    assert [(reject.source, reject.place) for reject in summary.rejects] == [(str(file), "line 2")]


def test_a_script_needs_no_main_guard(tmp_path):
    file = write_lines(tmp_path / "papers.jsonl", short_papers(1100))
    script = tmp_path / "script.py"
    script.write_text(f"import termdex\nprint('once')\nprint(len(list(termdex.tag({str(file)!r}, jobs=2))))")
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=120, check=True)
    assert (done.stdout, done.stderr) == ("once\n1100\n", "")
