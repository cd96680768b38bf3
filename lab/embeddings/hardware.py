"""Where torch trains: the device and the threads."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch

from lab.errors import LabError


def find_device(name: str) -> torch.device:
    if name.split(":")[0] not in ("cpu", "cuda", "mps"):
        raise LabError(f"--device must be cpu, cuda, cuda:N or mps, not {name!r}.")
    try:
        return torch.zeros(1, device=name).device
    except (RuntimeError, AssertionError, ImportError) as error:
        raise LabError(f"--device {name} is not available to this build of torch. Use --device cpu.") from error


@contextmanager
def torch_threads(count: int) -> Iterator[None]:
    before = torch.get_num_threads()
    torch.set_num_threads(count)
    try:
        yield
    finally:
        torch.set_num_threads(before)
