"""`export`, `delete` and `status`."""

from collections.abc import Iterator
from typing import Annotated, Any

from typer import Argument, Exit

from termdex.cli import options
from termdex.cli.filters import takes_query
from termdex.cli.terminal import printable, say, write_json
from termdex.paper import Paper
from termdex.store import open_store
from termdex.store.query import Query
from termdex.store.writes import Write, next_revision


@takes_query
def export(
    query: Query, store: options.Store = options.DEFAULT_STORE, index: options.Index = options.DEFAULT_INDEX
) -> None:
    """Write every stored paper, or those that match a query, as JSON Lines that `index` reads back."""
    with open_store(store, index) as opened:
        for paper in opened.scan(query):
            write_json(paper)


def delete(
    ids: Annotated[list[str], Argument(metavar="ID...", help="A paper's id, or an identifier such as a DOI.")],
    store: options.Store = options.DEFAULT_STORE,
    index: options.Index = options.DEFAULT_INDEX,
) -> None:
    """Remove papers. A batch that was queued earlier does not bring them back."""
    from termdex.ingest.identity import identifier

    with open_store(store, index) as opened:
        names = dict.fromkeys(name if opened.get(name) else identifier(name) or name for name in ids)
        unknown = [name for name in names if not opened.get(name)]
        written = opened.write([Write(name, next_revision(), None) for name in names], _never_tags)
    say(f"Deleted {written.deleted:,} paper{'' if written.deleted == 1 else 's'}.")
    for name in unknown:
        say(f"termdex: no paper has the id or identifier {name}")
    for name, cause in written.failed.items():
        say(f"termdex: {name} was not deleted: {cause}")
    if written.outdated:
        say(f"termdex: {written.outdated:,} stay, being newer than this deletion. Is the clock right?")
    if unknown or written.failed or written.outdated:
        raise Exit(1)


def _never_tags(papers: list[Paper]) -> None:
    """A deletion that crosses a newer record can cost that paper its old abstract. It then waits for `retag`."""


def status(
    json: options.Json = False,
    store: options.Store = options.DEFAULT_STORE,
    index: options.Index = options.DEFAULT_INDEX,
    broker: options.Broker = None,
) -> None:
    """Count the papers by language and by tagger and, given a broker, show the queue, workers and failures."""
    with open_store(store, index) as opened:
        report = opened.status()
    report["stale"] = report["papers"] - report["fingerprints"].get(report["wanted_fingerprint"], 0)
    lines = list(_describe(report))
    if broker:
        from termdex.worker.status import describe, queue_status

        queue = queue_status(broker, index)
        report |= queue
        lines += describe(queue)
    if json:
        write_json(report)
    else:
        print("\n".join(map(printable, lines)))


def _describe(report: dict[str, Any]) -> Iterator[str]:
    yield f"Store: {report['location']}, index {report['index']} ({report['kind']}, format {report['format']})"
    yield f"Papers: {report['papers']:,}"
    if report["languages"]:
        yield "Languages: " + ", ".join(f"{code} {count:,}" for code, count in report["languages"].items())
    wanted = report["wanted_fingerprint"]
    for fingerprint, count in report["fingerprints"].items():
        yield f"Tagged with {fingerprint or 'nothing'}: {count:,}{' (current)' if fingerprint == wanted else ''}"
    if report["stale"]:
        yield f"Stale: {report['stale']:,}, which `termdex retag` brings up to date"
