"""The options that several commands share. Each is also a TERMDEX_* variable.

Give the defaults in the command: `store: Store = DEFAULT_STORE`.
"""

from pathlib import Path
from typing import Annotated, Literal

from typer import Option

DEFAULT_STORE = "termdex-store"
DEFAULT_INDEX = "termdex"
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
