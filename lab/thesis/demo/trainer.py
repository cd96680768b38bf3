"""Running the demo's steps, here or in a child process."""

import sys
import warnings

from lab.runtime.background import Channel, Status, as_child
from lab.runtime.progress import listening
from lab.thesis.demo.baselines import head_start
from lab.thesis.demo.everyday_model import forget_skip, why_skipped
from lab.thesis.demo.steps import steps
from lab.thesis.presets import DEMO_PRESETS, Preset, find_preset


def channel(preset: Preset) -> Channel:
    return Channel(f"trainer-{preset.name}")


def train_demo(preset: str | None = None) -> list[str]:
    """Train what the dashboard shows and is still missing. Returns the names of the steps that ran."""
    return train_missing(find_preset(preset, DEMO_PRESETS))


def train_missing(preset: Preset) -> list[str]:
    """Run the steps that are not done, or were skipped last time, and return the names of those that ran."""
    trainer = channel(preset)
    trained = []

    def progress(done: float, note: str) -> None:
        trainer.publish(Status(step.name, done, note), at_most_every=0.5)

    with trainer.working(), listening(progress), head_start(preset) as ahead:
        forget_skip(preset)
        for step in steps(preset):
            try:
                if step.name in ahead or not step.done():
                    trainer.publish(Status(step.name))
                    step.run()
                    if not step.skipped():
                        trained.append(step.name)
            except Exception as error:
                trainer.publish(Status(step.name, error=str(error) or type(error).__name__))
                raise
        trainer.publish(Status())
    return trained


def start_child(preset: Preset) -> None:
    forget_skip(preset)  # at once, so that the next page shows the progress
    channel(preset).start(__name__, preset.name)


def _train(name: str) -> None:
    warnings.showwarning = lambda message, *_, **__: print(f"Warning: {message}", file=sys.stderr)
    preset = find_preset(name)
    train_missing(preset)
    print("Every other model is trained." if why_skipped(preset) else "Every model is trained.", file=sys.stderr)


if __name__ == "__main__":
    as_child(_train)
