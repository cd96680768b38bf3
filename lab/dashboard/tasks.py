"""One piece of the user's work at a time, in a child of the server, so that it survives a page reload."""

import json
import warnings
from dataclasses import replace
from typing import Any

import lab
from lab.dashboard.messages import worded
from lab.errors import LabError, LabWarning
from lab.readers.row_counts import collecting_row_counts
from lab.runtime.background import Channel, Status, as_child
from lab.runtime.progress import listening

channel = Channel("task")


def start(label: str, subject: str, function: str, **arguments: Any) -> None:
    """`function` is one of `lab`'s. `label` says what it does, as in "Training moe".

    `subject` tells this work from all other, so that a page shows only its own outcome.
    """
    if not channel.is_busy():
        channel.publish(Status(label, more={"subject": subject}))
        channel.start(__name__, json.dumps([label, subject, function, arguments]))


def cancel() -> None:
    channel.cancel()
    channel.publish(replace(channel.status(), error="It was cancelled, and nothing half-made was kept."))


def _work(order: str) -> None:
    label, subject, function, arguments = json.loads(order)
    losses: dict[int, float] = {}  # by the percentage done
    results: list[str] = []  # that the work has told so far

    def on_loss(done: float, loss: float) -> None:
        losses[round(100 * done)] = loss

    def facts() -> dict[str, Any]:
        return {"subject": subject, "losses": list(losses.items()), "results": results}

    def progress(done: float, note: str) -> None:
        channel.publish(Status(label, done, note, more=facts()), at_most_every=0.5)

    with (
        channel.working(),
        listening(progress, on_loss, results.append),
        collecting_row_counts() as said,
        warnings.catch_warnings(record=True) as caught,
    ):
        try:
            result = getattr(lab, function)(**arguments)
        except (LabError, OSError, MemoryError) as error:
            return channel.publish(Status(label, error=worded(error) or "There is not enough memory.", more=facts()))
        said += [worded(warning.message) for warning in caught if warning.category is LabWarning]
        more = facts() | {"said": said, "result": str(getattr(result, "path", result))}
        channel.publish(Status(label, 1.0, "done", more=more))


if __name__ == "__main__":
    as_child(_work)
