"""`termdex plugin`."""

import shlex
from pathlib import Path
from typing import Annotated

from typer import Option

from termdex.cli.terminal import say


def plugin(
    opensearch_home: Annotated[
        Path,
        Option(
            metavar="DIR",
            envvar=["TERMDEX_OPENSEARCH_HOME", "OPENSEARCH_HOME"],
            help="The OpenSearch installation to compile against.",
        ),
    ] = Path("/usr/share/opensearch"),
    service_url: Annotated[
        str,
        Option(
            metavar="URL",
            envvar="TERMDEX_SERVICE_URL",
            help="Where the nodes reach `termdex serve`: the default of the node setting termdex.service.url.",
        ),
    ] = "http://127.0.0.1:8000",
    output: Annotated[Path, Option("--output", "-o", metavar="ZIP", help="The file to write.")] = Path("termdex.zip"),
) -> None:
    """Build the ingest processor for your own OpenSearch, as a zip to install."""
    from termdex.plugin.builder import build_plugin

    version = build_plugin(opensearch_home, service_url, output)
    install = [str(opensearch_home / "bin/opensearch-plugin"), "install", "--batch", output.resolve().as_uri()]
    say(f"Built {output} for OpenSearch {version}. On each ingest node, run this and then restart the node:")
    say(f"  {shlex.join(install)}")
