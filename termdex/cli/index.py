"""`termdex index`."""

from termdex.cli import options
from termdex.cli.inputs import Files, in_language, read_files, refuse_to_read
from termdex.cli.queueing import check_queueing, queued
from termdex.cli.reporting import reporting
from termdex.cli.terminal import say
from termdex.ingest.tuning import tune_process
from termdex.store import open_store

_WORDS = {name: name for name in ("added", "replaced", "unchanged", "deleted")}


def index(
    files: Files = None,
    store: options.Store = options.DEFAULT_STORE,
    index: options.Index = options.DEFAULT_INDEX,
    model: options.Model = options.DEFAULT_MODEL,
    rules: options.Rules = None,
    language: options.Language = None,
    device: options.Device = "auto",
    jobs: options.Jobs = None,
    from_format: options.From = None,
    columns: options.Columns = None,
    encoding: options.Encoding = None,
    rejects: options.Rejects = None,
    broker: options.Broker = None,
    no_wait: options.NoWait = False,
    json: options.Json = False,
) -> None:
    """Read, tag and store papers. Running it again changes nothing."""
    tune_process()
    from termdex.ingest.batch import fingerprint
    from termdex.ingest.pipeline import index_records, want_if_new
    from termdex.tagging.tagger import Tagger

    check_queueing(broker, store, no_wait)
    refuse_to_read(files, rejects)
    placed = in_language(read_files(files, from_format, columns, encoding), language)
    tagger = Tagger(model, rules, device)

    with open_store(store, index, create=True) as opened:
        if opened.wanted_fingerprint() not in ("", fingerprint(tagger)):
            say("This store's papers were tagged with another model or other rules; `termdex retag` aligns them.")
        with reporting("Indexing", {} if no_wait else _WORDS, rejects, json=json) as tally:
            records = tally.places.follow(placed)
            if broker:
                with queued(broker, opened, index, fingerprint(tagger), tally, no_wait) as job:
                    want_if_new(opened, tagger)
                    job.index(records)
            else:
                index_records(opened, tagger, records, tally, jobs)
