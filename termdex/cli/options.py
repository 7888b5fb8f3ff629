"""The options that several commands share. Each is also a TERMDEX_* variable.

Give the defaults in the command: `store: Store = DEFAULT_STORE`.
"""

from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from termdex import store

DEFAULT_STORE = store.DEFAULT_LOCATION
DEFAULT_INDEX = store.DEFAULT_INDEX
DEFAULT_MODEL = "default"

Store = Annotated[str, Option("--store", envvar="TERMDEX_STORE", help="A folder, or the URL of a cluster.")]
Index = Annotated[str, Option("--index", envvar="TERMDEX_INDEX", help="The name of the index.")]
Broker = Annotated[
    str | None, Option("--broker", envvar="TERMDEX_BROKER", help="The Redis URL that the workers listen on.")
]
Model = Annotated[str, Option("--model", envvar="TERMDEX_MODEL", help="A model's folder, or a shipped model's name.")]
Rules = Annotated[Path | None, Option("--rules", envvar="TERMDEX_RULES", help="A file of the curator's rules.")]
Device = Annotated[
    Literal["auto", "cpu", "cuda"], Option("--device", envvar="TERMDEX_DEVICE", help="Where the model runs.")
]
Jobs = Annotated[
    int | None,
    Option("--jobs", "-j", envvar="TERMDEX_JOBS", min=1, help="How many processes tag. By default, one a core."),
]
Json = Annotated[bool, Option("--json", help="Write JSON.")]
Language = Annotated[
    str | None,
    Option(
        "--language",
        envvar="TERMDEX_LANGUAGE",
        help="Take every paper to be in this language, such as fr. By default, the record's own, else detected.",
    ),
]
From = Annotated[
    str | None,
    Option("--from", envvar="TERMDEX_FROM", help="Read the files as this format, such as csv, ris or jsonl."),
]
Columns = Annotated[
    list[str] | None,
    Option(
        "--column",
        metavar="FIELD=NAME",
        envvar="TERMDEX_COLUMN",
        help="Take a field from the column or JSON key with this name, as in abstract=Summary or id=Ref. Repeatable.",
    ),
]
Encoding = Annotated[
    str | None,
    Option("--encoding", envvar="TERMDEX_ENCODING", help="The files' text encoding, such as cp1251."),
]
Rejects = Annotated[
    Path | None,
    Option(
        "--rejects",
        envvar="TERMDEX_REJECTS",
        help="Add rejected records to this file. By default, a new termdex-rejects-*.jsonl.",
    ),
]
NoWait = Annotated[bool, Option("--no-wait", help="With --broker, return once all is queued.")]
