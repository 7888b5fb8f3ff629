"""A store saved in format 1, which later versions must still open. Never make it again to get this test to pass."""

import shutil
from pathlib import Path

from termdex.store import open_store
from termdex.store.query import Query
from termdex.store.writes import Written
from tests.store.papers import apply, facet, found, paper, record, term

SAVED = Path(__file__).parent / "format-1.zip"
PAPERS = [
    paper("a", "Wind turbines", terms=[term("wind turbine", at=[("title", 0, 13)], abbreviations=("WT",))], year=2020),
    paper("b", "Les éoliennes", terms=["éolienne"], language="fr", authors=["Author A"], identifiers=["pmid:2"]),
]


def test_a_saved_store_is_read_and_written(tmp_path):
    """It holds the papers at revision 10, and a deletion of "gone" at revision 20."""
    shutil.unpack_archive(SAVED, tmp_path)
    with open_store(tmp_path) as store:
        assert list(store.scan(Query())) == PAPERS
        assert (found(store, "turbine", year_to=2020), found(store, terms=("éolienne",))) == (["a"], ["b"])
        assert (facet(store, "authors"), store.get("pmid:2")) == ([("Author A", 1)], PAPERS[1])
        assert [value.key for value in store.long_forms("WT")] == ["wind turbine"]
        writes = record(paper("gone"), 15), record(paper("a", "New"), 15)
        assert apply(store, *writes) == Written(replaced=1, outdated=1)
