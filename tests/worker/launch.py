"""`termdex`, with a tagger that obeys a paper's title and a schedule that may be given in seconds."""

import os
import signal
import time
from pathlib import Path

from termdex.cli.app import main
from termdex.tagging.rules import Rules
from termdex.worker import scheduler

apply, parse_cron = Rules.apply, scheduler.parse_cron


def obey_title(rules, terms, texts, language):
    """In place of applying the rules, the one step that every paper takes, even where the model need not run."""
    title, folder = texts[0], Path(os.environ["SITE_FOLDER"])
    if title == "PAUSE" and (folder / "gate").exists():
        (folder / "pid").write_text(str(os.getpid()))
        (folder / "pid").rename(folder / "paused")
        while (folder / "gate").exists():
            time.sleep(0.02)
    elif title in ("CRASH", "HANG", "RAISE") and not (folder / "cured").exists():
        if title == "RAISE":
            raise ValueError("no such token")
        if title == "CRASH":
            os.kill(os.getpid(), signal.SIGKILL)
        time.sleep(3600)
    return apply(rules, terms, texts, language)


if __name__ == "__main__":
    Rules.apply = obey_title
    scheduler.parse_cron = lambda cron: [int(cron)] if cron.isdigit() else parse_cron(cron)
    main()
