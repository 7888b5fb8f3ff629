"""Compiles the ingest processor against one OpenSearch installation, since a plugin must match its server's version."""

import io
import os
import re
import shutil
import subprocess
import tempfile
import zipfile
from importlib.metadata import version
from pathlib import Path

from termdex.errors import InputError

SOURCE = Path(__file__).parent / "java"
_JAVA_RELEASE = "11"
_SERVICE_URL = re.compile(r"https?://(?:[a-zA-Z0-9.-]+|\[[0-9a-fA-F:.]+\])(?::\d{1,5})?(?:/[\w./~-]*)?", re.ASCII)


def build_plugin(home: Path, service_url: str, output: Path) -> str:
    """Write the plugin's zip, and give the OpenSearch version that it is for."""
    if not _SERVICE_URL.fullmatch(service_url):
        raise InputError(
            "the service's URL must look like http://host:8000, with no password or query: "
            "its token belongs in OpenSearch's keystore"
        )
    opensearch = _opensearch_version(home)
    descriptor = {
        "name": "termdex",
        "description": "Finds the technical terms in documents as they are indexed",
        "version": version("termdex"),
        "classname": "org.termdex.TermdexPlugin",
        "java.version": _JAVA_RELEASE,
        "opensearch.version": opensearch,
    }
    jar = _compiled(home, service_url)
    output.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("termdex.jar", jar)
        archive.writestr("plugin-descriptor.properties", "".join(f"{k}={v}\n" for k, v in descriptor.items()))
        archive.write(SOURCE / "plugin-security.policy", "plugin-security.policy")
    return opensearch


def _opensearch_version(home: Path) -> str:
    for jar in home.glob("lib/opensearch-*.jar"):
        if found := re.match(r"opensearch-(\d+\.\d+\.\d+)", jar.name):
            return found[1]
    if any(home.glob("lib/elasticsearch-*.jar")):
        raise InputError(f"{home} is Elasticsearch, and the processor is for OpenSearch: use `termdex attach` instead")
    raise InputError(f"{home} is no OpenSearch installation: give the folder that holds lib/opensearch-VERSION.jar")


def _javac(home: Path) -> str:
    """The compiler of the JDK that OpenSearch runs on: the one it is told to use, its own, or conda's beside it."""
    jdks = [os.environ.get("OPENSEARCH_JAVA_HOME"), home / "jdk", home / "../../lib/jvm", os.environ.get("JAVA_HOME")]
    folders = [str(Path(jdk, "bin")) for jdk in jdks if jdk]
    if javac := shutil.which("javac", path=os.pathsep.join([*folders, *os.get_exec_path()])):
        return javac
    raise InputError(f"found no javac in {home / 'jdk'}: set OPENSEARCH_JAVA_HOME to the JDK that OpenSearch runs on")


def _compiled(home: Path, service_url: str) -> bytes:
    jar = io.BytesIO()
    with tempfile.TemporaryDirectory() as folder, zipfile.ZipFile(jar, "w") as archive:
        libraries = os.pathsep.join(map(str, sorted(home.glob("lib/*.jar"))))
        options = ["--release", _JAVA_RELEASE, "-proc:none", "-nowarn", "-cp", libraries, "-d", folder]
        javac = _javac(home)
        done = subprocess.run([javac, *options, *sorted(SOURCE.glob("*.java"))], capture_output=True, text=True)
        if done.returncode:
            raise InputError(
                f"{javac} cannot compile the processor against {home}, which must be OpenSearch 2.19 or 3 "
                f"with a JDK that can run it: {' '.join(done.stderr.split())[:600]}"
            )
        for path in sorted(Path(folder).rglob("*.class")):
            archive.write(path, path.relative_to(folder))
        archive.writestr("org/termdex/service-url.txt", service_url)
    return jar.getvalue()
