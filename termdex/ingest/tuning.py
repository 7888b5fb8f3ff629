"""Settings for a process that exists to tag. A Python caller's own process is left as it is."""

import gc
import os


def tune_process() -> None:
    """Call it before numpy is imported."""
    # The cores are shared out by process, and numpy's idle threads would spin on them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # A batch makes many short-lived objects and no cycles, so frequent collections find nothing.
    gc.set_threshold(100_000)
