"""A model folder: a versioned manifest, a card, and data files that hold no code."""

import hashlib
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import msgspec

from termdex.errors import ModelError

FORMAT = 1
MANIFEST = "manifest.json"
CARD = "README.md"
SHIPPED = Path(__file__).parent.parent / "models"


class Manifest(msgspec.Struct, kw_only=True):
    """`settings` belongs to the kind of model; `files` gives the SHA-256 of each data file."""

    format: int = FORMAT
    kind: str
    languages: list[str]
    licence: str = ""
    settings: dict[str, Any] = {}
    files: dict[str, str] = {}

    def digest(self) -> str:
        """Differs between any two models that could tag differently."""
        parts = (self.kind, self.languages, self.settings, self.files)
        return hashlib.sha256(msgspec.json.encode(parts, order="sorted")).hexdigest()


def locate(model: str | Path) -> Path:
    """The folder of a shipped model, given its name, or else the given folder."""
    shipped = sorted(path.parent.name for path in SHIPPED.glob(f"*/{MANIFEST}"))
    folder = SHIPPED / model if model in shipped else Path(model)
    if not (folder / MANIFEST).is_file():
        raise ModelError(f"{model} is no model: give a folder that holds {MANIFEST}, or one of: {', '.join(shipped)}")
    return folder


def read_manifest(folder: Path) -> Manifest:
    try:
        manifest = msgspec.json.decode((folder / MANIFEST).read_bytes(), type=Manifest)
    except (OSError, msgspec.DecodeError) as error:
        raise ModelError(f"cannot read {folder / MANIFEST}: {error}") from error
    if manifest.format > FORMAT:
        raise ModelError(
            f"{folder} has model format {manifest.format}, and this termdex reads {FORMAT}: upgrade termdex"
        )
    return manifest


def verify(folder: Path, manifest: Manifest) -> None:
    """Refuse a damaged model, which would otherwise give wrong terms under a good fingerprint."""
    for name, expected in manifest.files.items():
        if not (folder / name).is_file() or _checksum(folder / name) != expected:
            raise ModelError(f"{folder / name} is missing or damaged: copy or train the model again")


def check_destination(output: Path) -> None:
    """Refuse to replace anything but an earlier model."""
    if output.exists() and not (output / MANIFEST).is_file() and (output.is_file() or any(output.iterdir())):
        raise ModelError(f"{output} exists and is no model: give a new folder")


@contextmanager
def saving(output: Path, manifest: Manifest) -> Iterator[Path]:
    """Yield a folder for the data files and the card, then add the manifest and move it all into place."""
    check_destination(output)
    output.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=output.parent, prefix=f".{output.name}-") as scratch:
        folder = Path(scratch, "new")
        folder.mkdir()
        yield folder
        write_manifest(folder, manifest)
        if output.exists():
            shutil.move(output, Path(scratch, "old"))
        folder.rename(output)


def write_manifest(folder: Path, manifest: Manifest) -> None:
    """Record the folder's data files, which makes it a model that loads."""
    manifest.files = {
        path.name: _checksum(path) for path in sorted(folder.iterdir()) if path.name not in (CARD, MANIFEST)
    }
    (folder / MANIFEST).write_bytes(msgspec.json.format(msgspec.json.encode(manifest)) + b"\n")


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
