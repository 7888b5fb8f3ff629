"""One index with its broker, and the termdex processes that work on it."""

import json
import os
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

from termdex.ingest.batch import fingerprint
from termdex.store import open_store
from termdex.store.query import Query
from termdex.tagging.tagger import Tagger
from termdex.worker import presence
from termdex.worker.broker import Broker
from termdex.worker.ledger import Ledger

ROOT = Path(__file__).parents[2]


def paper(number, title=None):
    abstract = f"We train a convolutional neural network on {number} patients with a reduced ejection fraction."
    return {"id": f"p{number}", "title": title or f"Study {number}", "abstract": abstract, "language": "en"}


def papers(count, **titles):
    """Made-up papers. `p3="CRASH"` gives one of them that title."""
    return [paper(number, titles.get(f"p{number}")) for number in range(count)]


def lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def until(condition, seconds=400):
    """The condition's value, once it has one."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.1)
    return value


class Site(ExitStack):
    def __init__(self, store_url, broker_url, index, folder):
        super().__init__()
        self.folder = folder
        self.store = self.enter_context(open_store(store_url, index, create=True))
        self.broker = Broker(broker_url, index)
        self.ledger = Ledger(self.broker)
        self.fingerprint = fingerprint(Tagger())
        self.environment = {
            **os.environ,
            "PYTHONPATH": str(ROOT),
            "SITE_FOLDER": str(folder),
            "TERMDEX_STORE": store_url,
            "TERMDEX_BROKER": broker_url,
            "TERMDEX_INDEX": index,
        }
        self.logs = []

    def run(self, *arguments, records=(), status=0):
        command = [sys.executable, "-m", "termdex", *map(str, arguments)]
        done = subprocess.run(
            command, input=lines(records), text=True, capture_output=True, env=self.environment, cwd=self.folder
        )
        assert done.returncode == status, done.stderr
        assert "Traceback" not in done.stderr
        return done

    def start(self, *arguments, module="tests.worker.launch", **environment):
        """A process that ends with the site. Its messages go to the file `process.log`."""
        log = self.folder / f"{len(self.logs)}-{arguments[0]}.log"
        self.logs.append(log)
        with log.open("w") as file:
            process = subprocess.Popen(
                [sys.executable, "-m", module, *map(str, arguments)],
                stdin=subprocess.PIPE,
                stderr=file,
                text=True,
                env=self.environment | environment,
                cwd=self.folder,
            )
        process.log = log
        self.enter_context(process)
        self.callback(process.kill)
        return process

    def worker(self, *arguments, jobs=1, **options):
        """A worker whose processes have all reported."""

        def reported():
            assert process.poll() is None, process.log.read_text()
            ready = [member for member in presence.workers(self.broker) if member.pid not in before]
            return len(ready) >= jobs

        before = {member.pid for member in presence.workers(self.broker)}
        process = self.start("worker", "--jobs", jobs, *arguments, **options)
        until(reported)
        return process

    def rules(self):
        """A rules file, and the fingerprint that it gives."""
        path = self.folder / "rules.csv"
        path.write_text("rule,term\nblock,ejection fraction\n")
        return path, fingerprint(Tagger(rules=path))

    @contextmanager
    def gate(self):
        """Hold any process that tags a paper titled PAUSE. Yields a function that waits for one and gives its id."""
        paused = self.folder / "paused"
        paused.unlink(missing_ok=True)
        (self.folder / "gate").touch()
        try:
            yield lambda: until(paused.exists) and int(paused.read_text())
        finally:
            (self.folder / "gate").unlink()

    def drain(self):
        until(lambda: not self.ledger.papers())

    def status(self):
        return json.loads(self.run("status", "--json").stdout)

    def stored(self):
        """Every paper by its id. None is there twice."""
        self.store.commit()
        found = list(self.store.scan(Query()))
        by_id = {item.id: item for item in found}
        assert len(by_id) == len(found)
        return by_id

    def fingerprints(self):
        return {item.tagged_with for item in self.stored().values()}


def stop(process):
    process.terminate()
    assert process.wait(120) == 0, process.log.read_text()
