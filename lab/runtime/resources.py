"""How many threads a model trains with, and on which device. Choosing the CPU loads no torch."""

import os
from dataclasses import dataclass

from lab.checks import check_range
from lab.runtime.torchrun import launched

MOST_THREADS = 256


@dataclass(frozen=True)
class Resources:
    """Where a model trains. Runs that differ only here stand in for each other, unless one must repeat exactly."""

    threads: int
    device: str
    exact: bool = False  # one thread in one process was asked for, and is not just all that this machine has

    @classmethod
    def choose(cls, threads: int | None = None, device: str = "cpu") -> "Resources":
        exact = threads == 1 and not launched()
        if threads is None:
            threads = min(_own_cores(), MOST_THREADS)
        check_range("threads", threads, 1, MOST_THREADS, whole=True)
        if device != "cpu":
            from lab.runtime.devices import find_device

            find_device(device)
        return cls(threads, device, exact)

    @property
    def inputs(self) -> dict[str, str]:
        """Their part of a recipe, which keeps a run of several threads from standing in for an exact one."""
        return {"one thread on": self.device} if self.exact else {}


def _own_cores() -> int:
    """This process's share of the cores: `torchrun` may have started others on this machine."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    processes = int(os.environ.get("LOCAL_WORLD_SIZE", 1))
    return max(1, cores // processes)
