"""The errors that a user can act on. The command line prints each as one line."""

from collections.abc import Iterator
from contextlib import contextmanager


class TermdexError(Exception):
    """Something went wrong, and the message says what to do about it."""


class InputError(TermdexError):
    """A file, record, query or setting cannot be used as given."""


class ModelError(TermdexError):
    """A model cannot be loaded, trained or run."""


class StoreError(TermdexError):
    """A store cannot be opened, read or written."""


class UnavailableError(StoreError):
    """A server is unreachable or overloaded; the same call may succeed later."""


@contextmanager
def needs_extra(what: str, extra: str) -> Iterator[None]:
    """Answer a missing package with the command that installs it."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise ModelError(f"{what} needs {error.name}: in termdex's folder, run pip install '.[{extra}]'") from error
