"""Training in several processes under `torchrun`: joining them, and the checkpoint that a stopped job resumes from.

Every process runs the same command on the same inputs, and takes its own share of them. The first one writes.
Importing this loads no torch.
"""

import os
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from safetensors import SafetensorError, safe_open

from lab.errors import LabError, warn
from lab.storage.building import Job
from lab.storage.outputs import replacing
from lab.storage.paths import PathLike, as_path, home
from lab.storage.runs import ONCE, take_name

if TYPE_CHECKING:
    from torch import Tensor

SAVING_SHARE = 0.05  # of the time, at most
_STOPPED = "This job was stopped, or one of its processes was. Run the same command again to resume it."


def launched() -> bool:
    return {"RANK", "WORLD_SIZE", "MASTER_ADDR", "MASTER_PORT"} <= os.environ.keys()


class Cluster:
    def __init__(self, key: str) -> None:
        """`key` tells this job's checkpoint from all others."""
        self.rank, self.size = int(os.environ["RANK"]), int(os.environ["WORLD_SIZE"])
        self.path = home() / "checkpoints" / f"{key}-{self.size}.safetensors"
        self.next_save = 0.0

    def gather(self, value: int) -> list[int]:
        """Every process's 63-bit number, in order."""
        import torch

        values = torch.zeros(self.size, dtype=torch.int64)
        values[self.rank] = value
        return self.sum(values).tolist()

    def agree(self, what: str, checksum: int) -> None:
        if len(set(self.gather(checksum))) > 1:
            raise LabError(f"The processes have different {what}. Give all of them the same command and files.")

    def sum(self, tensor: "Tensor") -> "Tensor":
        """Over the processes, in place."""
        import torch.distributed

        with talking():
            torch.distributed.all_reduce(tensor)
        return tensor

    def save(self, state: dict[str, "Tensor"]) -> None:
        from safetensors.torch import save_file

        if self.rank == 0 and (started := time.monotonic()) >= self.next_save:
            with replacing(self.path) as draft:
                try:
                    save_file({name: tensor.contiguous() for name, tensor in state.items()}, draft)
                except SafetensorError as error:
                    raise LabError(f"The checkpoint could not be written to {self.path}: {error}") from error
            self.next_save = started + (time.monotonic() - started) / SAVING_SHARE

    def resume(self, state: dict[str, "Tensor"]) -> None:
        """Overwrite `state` from the first process's checkpoint, if it has one."""
        import torch.distributed

        if not self.gather(self.path.is_file())[0]:
            return
        if self.rank == 0:
            warn(f"Resuming from {self.path}.")
        try:
            with safe_open(self.path, "pt") if self.rank == 0 else nullcontext() as saved:
                for name, tensor in state.items():
                    value = (saved.get_tensor(name).view(tensor.shape) if saved else tensor).to(tensor).contiguous()
                    with talking():
                        torch.distributed.broadcast(value, 0)
                    tensor.copy_(value)
        except (SafetensorError, RuntimeError) as error:
            raise LabError(f"The checkpoint {self.path} is damaged ({error}). Remove it to start again.") from error


@contextmanager
def talking() -> Iterator[None]:
    """In here, torch's errors mean that another process is gone."""
    try:
        yield
    except RuntimeError as error:
        raise LabError(f"{_STOPPED} ({str(error).splitlines()[0][-200:]})") from error


def run_together(plan: Callable[[Cluster | None], Job], out: PathLike | None, device: str) -> Path:
    """Build the job that `plan` makes, with all processes of a `torchrun`, or else alone. Returns the run's folder."""
    alone = plan(None)
    if not launched():
        return alone.run(out).path
    import torch.distributed

    if device == "cuda":
        torch.cuda.set_device(int(os.environ.get("LOCAL_RANK", 0)))
    cluster, before = Cluster(alone.recipe.key), signal.signal(signal.SIGTERM, _stop)  # torchrun sends it to survivors
    try:
        with talking():
            torch.distributed.init_process_group("cpu:gloo,cuda:nccl" if device.startswith("cuda") else "gloo")
        recipe = alone.recipe
        first_number = cluster.gather(int(recipe.inputs.get(ONCE, 0)))[0]
        if ONCE in recipe.inputs:  # each process has drawn its own
            recipe = replace(recipe, inputs=recipe.inputs | {ONCE: str(first_number)})
        cluster.agree("settings or inputs", int(recipe.key, 16))
        job = replace(plan(cluster), recipe=recipe)
        path = recipe.path if out is None else as_path(out).resolve()
        if not cluster.gather(out is None and job.done)[0]:
            job.build() if cluster.rank else job.run(out)
            cluster.gather(0)  # the run is written
            cluster.path.unlink(missing_ok=True)
        elif cluster.rank == 0:
            take_name(recipe)
        torch.distributed.destroy_process_group()
        return path
    except LabError:
        before = signal.SIG_IGN  # torchrun is about to end this process, and would cut the error's message short
        raise
    finally:
        signal.signal(signal.SIGTERM, before)


def _stop(*_: Any) -> None:
    raise LabError(_STOPPED)
