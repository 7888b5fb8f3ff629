"""How many processes a worker runs, and on what."""

import ctypes
import os
from math import ceil
from typing import NamedTuple

from termdex.ingest.pool import TaggerPool, available_cores
from termdex.tagging.tagger import Device, Tagger


class Layout(NamedTuple):
    """`gpus` holds a value of CUDA_VISIBLE_DEVICES for each card, and is empty on the CPU."""

    processes: int
    threads: int
    gpus: list[str]

    @property
    def device(self) -> Device:
        return "cuda" if self.gpus else "cpu"

    def gpu(self, process: int) -> str:
        return self.gpus[process % len(self.gpus)] if self.gpus else ""


def plan(tagger: Tagger, jobs: int | None) -> Layout:
    """One process a GPU, else enough for the cores. A model that cannot load as asked stops the worker here."""
    # In a process of its own, since neither CUDA nor ONNX Runtime's threads survive a fork.
    with TaggerPool(tagger, 1) as pool:
        gpus = pool.submit(_gpus).result()
    # A process waits for the cluster after each batch, so one a core would leave the cores idle meanwhile.
    processes = jobs or len(gpus) or ceil(1.5 * available_cores())
    return Layout(processes, max(1, available_cores() // processes), gpus)


def _gpus(tagger: Tagger) -> list[str]:
    if tagger.device != "cuda":
        return []
    # The driver's own count leaves out the cards that a container or CUDA_VISIBLE_DEVICES hides.
    count = ctypes.c_int()
    ctypes.CDLL("libcuda.so.1").cuDeviceGetCount(ctypes.byref(count))
    listed = os.environ.get("CUDA_VISIBLE_DEVICES")
    return listed.split(",")[: count.value] if listed else [str(number) for number in range(count.value)]
