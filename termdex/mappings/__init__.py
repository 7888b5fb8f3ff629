"""Index mappings and the pipeline definition, as request bodies that can be sent to a cluster as they are."""

import json
from pathlib import Path
from typing import Any


def load(name: str) -> Any:
    return json.loads(Path(__file__).with_name(f"{name}.json").read_bytes())


def termdex_object() -> Any:
    """The mapping of all that termdex adds to a document."""
    return load("component-template")["template"]["mappings"]["properties"]["termdex"]
