import pytest

from termdex.ingest.cleaning import clean_paper
from termdex.ingest.readers import read
from termdex.paper import Paper


@pytest.fixture
def records(tmp_path):
    """Saves some content and gives its records, with their text cleaned."""

    def save_and_read(content, name="export.txt", **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        found = list(read(path, **options))
        for record in found:
            if isinstance(record, Paper):
                clean_paper(record)
        return found

    return save_and_read


@pytest.fixture
def outline(records):
    """Each paper's title and each reject's place and cause, in order."""

    def summarise(*arguments, **options):
        found = records(*arguments, **options)
        return [record.title if isinstance(record, Paper) else f"{record.place}: {record.cause}" for record in found]

    return summarise
