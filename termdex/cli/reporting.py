"""What `tag`, `index` and `retag` tell the user: progress, rejects as they come, and a summary."""

import signal
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from pathlib import Path

import typer

from termdex.cli.terminal import progress, say, write_json
from termdex.errors import StoreError
from termdex.ingest.rejects import RejectsFile, describe_reject
from termdex.ingest.summary import COUNTS, Summary, Tally
from termdex.paper import Reject

_REJECTS_SHOWN = 20
_LONGEST_MESSAGE = 600


@contextmanager
def reporting(
    label: str,
    words: Mapping[str, str],
    rejects: Path | None,
    *,
    json: bool = False,
    quiet: bool = False,
) -> Iterator[Tally]:
    """Yield the tally of a run, and sum it up however the run ends. Rejects make the exit status 1.

    `words` names the counts that the summary always gives. `json` also writes them on standard output, and `quiet`
    leaves out all but trouble.
    """
    kept = RejectsFile(rejects)
    shown = 0

    def on_reject(reject: Reject) -> None:
        nonlocal shown
        shown += 1
        if shown <= _REJECTS_SHOWN:
            say(describe_reject(reject)[:_LONGEST_MESSAGE])
        elif shown == _REJECTS_SHOWN + 1:
            say("More records are rejected; they are all in the rejects file.")
        kept.keep(reject)

    def conclude(verdict: str) -> None:
        if not quiet:
            say(verdict)
        if tally.total.unsupported:
            say(_describe_unsupported(tally.total.unsupported))
        if tally.total.rejected and kept.path and kept.path.exists():
            say(f"The rejected records are kept in {kept.path}")

    tally = Tally(lambda summary: update(summary.done), on_reject)
    try:
        with _second_interrupt_kills(), nullcontext(lambda _: None) if quiet else progress(label) as update:
            yield tally
    except BaseException as error:
        if tally.total.done and not isinstance(error, BrokenPipeError):
            # A store or an output file that fails may have dropped papers that are in the counts.
            failed_to_save = isinstance(error, StoreError | OSError)
            counts = "" if failed_to_save else f" So far: {_describe(tally.total, words)}"
            conclude(f"Stopped before the end; run the same command again to complete it.{counts}")
        raise
    conclude(_describe(tally.total, words))
    if json:
        write_json({name: getattr(tally.total, name) for name in (*COUNTS, "unsupported")})
    if tally.total.rejected:
        raise typer.Exit(1)


@contextmanager
def _second_interrupt_kills() -> Iterator[None]:
    """Ctrl-C waits for the write in hand, which takes long if the cluster is down. A second one does not."""

    def interrupt(*_: object) -> None:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        raise KeyboardInterrupt

    usual = signal.getsignal(signal.SIGINT)
    if usual is signal.default_int_handler:
        signal.signal(signal.SIGINT, interrupt)
    yield
    signal.signal(signal.SIGINT, usual)


def _describe(summary: Summary, words: Mapping[str, str]) -> str:
    parts = [f"{getattr(summary, name):,} {word}" for name, word in words.items()]
    if summary.missing:
        parts.append(f"{summary.missing:,} not there to delete")
    if summary.outdated:
        parts.append(f"{summary.outdated:,} left to a newer version")
    return ", ".join([*parts, f"{summary.rejected:,} rejected"]) + "."


def _describe_unsupported(counts: dict[str, int]) -> str:
    total = sum(counts.values())
    languages = ", ".join(f"{name} {counts[name]:,}" for name in sorted(counts, key=lambda name: -counts[name]))
    papers = "1 paper has" if total == 1 else f"{total:,} papers have"
    return f"{papers} no terms, being in a language that the model lacks ({languages})."
