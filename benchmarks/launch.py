"""Starts one command for the harness: launch.py FIGURES CORES COMMAND...

Linux counts the memory of the process that starts a command in that command's peak, so this one stays tiny.
"""

import os
import sys
import time
from pathlib import Path

if __name__ == "__main__":
    figures, cores, *command = sys.argv[1:]
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: int(cores)])
    started = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawnp(command[0], command, os.environ), 0)
    seconds = time.perf_counter() - started
    Path(figures).write_text(f"{seconds} {usage.ru_utime + usage.ru_stime} {usage.ru_maxrss * 1024 / 1e6}")
    sys.exit(os.waitstatus_to_exitcode(status))
