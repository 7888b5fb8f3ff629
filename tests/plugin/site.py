"""A private OpenSearch with the processor built and installed, as a user would."""

import json

import httpx

from tests.commands import termdex
from tests.servers import OpenSearch


def with_plugin(service_url, **options):
    """The server, not yet started."""
    server = OpenSearch(**options)
    archive = server.folder / "build/termdex.zip"
    built = termdex(
        *("plugin", "--opensearch-home", server.home, "--service-url", service_url, "--output", archive),
        env={"OPENSEARCH_JAVA_HOME": str(server.java_home)},
    )
    assert built.returncode == 0, built.stderr
    server.install_plugin(archive)
    return server


def bulk(url, index, documents, **parameters):
    """The outcome of writing each document. Their ids count from 0."""
    body = "".join(f'{{"index":{{"_id":"{n}"}}}}\n{json.dumps(source)}\n' for n, source in enumerate(documents))
    headers = {"Content-Type": "application/x-ndjson"}
    reply = httpx.post(f"{url}/{index}/_bulk", content=body, params=parameters, headers=headers, timeout=120)
    return [item["index"] for item in reply.raise_for_status().json()["items"]]
