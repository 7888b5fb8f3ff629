"""Private OpenSearch and Valkey servers on loopback, installed from conda-forge on first use."""

import asyncio
import os
import pwd
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import rattler
import redis
import urllib3
from filelock import FileLock

ROOT = os.geteuid() == 0
# OpenSearch refuses root, and `nobody` cannot look into root's home.
CACHE = Path(os.environ.get("TERMDEX_TEST_CACHE") or Path("/var/cache" if ROOT else "~/.cache") / "termdex-tests")
OPENSEARCH_VERSION = os.environ.get("TERMDEX_TEST_OPENSEARCH", "3.5")


def installed(name, *specs):
    """The folder that holds these conda-forge packages."""
    prefix = CACHE.expanduser() / name
    prefix.parent.mkdir(parents=True, exist_ok=True)

    async def install():
        records = await rattler.solve(["conda-forge"], specs, virtual_packages=rattler.VirtualPackage.detect())
        await rattler.install(records, prefix, cache_dir=prefix.parent / "packages", show_progress=False)

    with FileLock(f"{prefix}.lock"):
        if not (prefix / "complete").exists():
            asyncio.run(install())
            (prefix / "complete").touch()
    return prefix


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Server:
    """A server process with a folder of its own. It keeps its port and its data over a restart."""

    def __init__(self, port=None):
        self.port = port or free_port()
        self.folder = Path(tempfile.mkdtemp(prefix="termdex-server-"))
        self.log = self.folder / "output.log"
        self.process = None

    def start(self):
        with self.log.open("ab") as log:
            self.process = self.launch(stdin=subprocess.DEVNULL, stdout=log, stderr=log)
        deadline = time.monotonic() + 300
        while not self.answers():
            if self.process.poll() is not None or time.monotonic() > deadline:
                self.kill()
                raise RuntimeError(f"{type(self).__name__} did not start:\n{self.log.read_text()[-4000:]}")
            time.sleep(0.2)
        return self

    def stop(self, how=signal.SIGTERM):
        if self.process:
            self.process.send_signal(how)
            self.process.wait()

    def kill(self):
        self.stop(signal.SIGKILL)

    def restart(self):
        self.stop()
        self.start()

    def remove(self):
        self.kill()
        shutil.rmtree(self.folder)

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.remove()


class Valkey(Server):
    """Valkey with an append-only file, so that its queues outlive a restart."""

    @property
    def url(self):
        return f"redis://127.0.0.1:{self.port}/0"

    def launch(self, **streams):
        program = installed("valkey", "valkey-server") / "bin/valkey-server"
        options = ["--bind", "127.0.0.1", "--port", str(self.port), "--appendonly", "yes", "--save", ""]
        return subprocess.Popen([program, *options], cwd=self.folder, **streams)

    def answers(self):
        with suppress(redis.ConnectionError), redis.from_url(self.url) as client:
            return client.ping()
        return False


class OpenSearch(Server):
    """A one-node cluster that runs from a private copy of the installation, `home`."""

    def __init__(self, version=OPENSEARCH_VERSION, *, port=None, heap="1g", settings=None):
        super().__init__(port)
        java = ["openjdk=21"] if version.startswith("2") else []
        prefix = installed(f"opensearch-{version}", f"opensearch={version}", *java)
        self.home = self.folder / "home"
        self.java_home = prefix / "lib/jvm"
        self.heap = heap
        self.settings = {
            "discovery.type": "single-node",
            "network.host": "127.0.0.1",
            "http.port": self.port,
            "transport.port": free_port(),
            "cluster.routing.allocation.disk.threshold_enabled": "false",
            **(settings or {}),
        }
        shutil.copytree(prefix / "libexec/opensearch", self.home)
        for needed in ("plugins", "extensions", "logs"):
            (self.home / needed).mkdir(exist_ok=True)

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    def install_plugin(self, archive):
        """Install a plugin's zip. It takes effect at the next start."""
        self.tool("opensearch-plugin", "install", "--batch", Path(shutil.copy(archive, self.folder)).as_uri())

    def add_secret(self, name, value):
        """Put a secure setting in the keystore. It takes effect at the next start."""
        if not (self.home / "config/opensearch.keystore").exists():
            self.tool("opensearch-keystore", "create")
        self.tool("opensearch-keystore", "add", "--stdin", "--force", name, stdin=value)

    def tool(self, name, *arguments, stdin=""):
        command = [self.home / "bin" / name, *arguments]
        done = subprocess.run(command, input=stdin, text=True, capture_output=True, **self._surroundings())
        assert done.returncode == 0, done.stdout + done.stderr

    def launch(self, **streams):
        options = [f"-E{name}={value}" for name, value in self.settings.items()]
        surroundings = self._surroundings(OPENSEARCH_JAVA_OPTS=f"-Xms{self.heap} -Xmx{self.heap}")
        return subprocess.Popen([self.home / "bin/opensearch", *options], **surroundings, **streams)

    def answers(self):
        with suppress(urllib3.exceptions.HTTPError):
            health = f"{self.url}/_cluster/health?wait_for_status=yellow&wait_for_no_initializing_shards=true"
            return urllib3.request("GET", health, retries=False, timeout=35).status == 200
        return False

    def _surroundings(self, **variables):
        variables |= {"PATH": os.defpath, "OPENSEARCH_JAVA_HOME": self.java_home, "OPENSEARCH_TMPDIR": self.folder}
        surroundings = {"cwd": self.home, "env": variables}
        if ROOT:
            nobody = pwd.getpwnam("nobody")
            # A running server owns its files already, and deletes some as we look.
            if self.process is None or self.process.poll() is not None:
                for path in [self.folder, *self.folder.rglob("*")]:
                    os.lchown(path, nobody.pw_uid, nobody.pw_gid)
            surroundings |= {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
        return surroundings
