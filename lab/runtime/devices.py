"""Where torch trains: the device and the threads."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch
from threadpoolctl import threadpool_limits

from lab.errors import LabError


def find_device(name: str) -> torch.device:
    if name.split(":")[0] not in ("cpu", "cuda", "mps"):
        raise LabError(f"--device must be cpu, cuda, cuda:N or mps, not {name!r}.")
    try:
        return torch.zeros(1, device=name).device
    except (RuntimeError, AssertionError, ImportError) as error:
        raise LabError(f"--device {name} is not available to this build of torch. Use --device cpu.") from error


def product(a: torch.Tensor, b: torch.Tensor) -> torch.Tensor:
    """a @ b. On a CPU, numpy's kernels multiply many small matrices about twice as fast as torch's."""
    return torch.from_numpy(a.numpy() @ b.numpy()) if a.is_cpu else a @ b


@contextmanager
def torch_threads(count: int) -> Iterator[None]:
    before = torch.get_num_threads()
    torch.set_num_threads(count)
    try:
        with threadpool_limits(count, "blas"):
            yield
    finally:
        torch.set_num_threads(before)
