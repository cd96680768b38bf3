"""gensim's baselines, trained ahead by a second process of lower priority.

Many of the demo's steps keep only one core busy, and this process takes the other. It is only a head start: the
trainer comes to the same steps last, waits for one that is under way, and itself runs any that failed here.
"""

import io
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, suppress

from lab.runtime.background import Channel, as_child
from lab.thesis.demo.typo_ranks import preset_ranks
from lab.thesis.presets import Preset, find_preset
from lab.thesis.training.word_vectors import embedding_jobs

NAMES = ("fasttext", "word2vec", "word2vec-cbow")
PRESETS = ("demo",)  # on `tiny`, they take less time than the start of a process


@contextmanager
def head_start(preset: Preset) -> Iterator[list[str]]:
    """Gives the names of the baselines that the second process is to train."""
    jobs = embedding_jobs(preset)
    missing = [name for name in NAMES if not jobs[name].done] if preset.name in PRESETS else []
    second = Channel(f"baselines-{preset.name}")
    if missing:
        second.start(__name__, preset.name)
    try:
        yield missing
    finally:
        second.cancel()


def _train(preset: str) -> None:
    with redirect_stderr(io.StringIO()), suppress(Exception):  # the trainer shows the progress, and any error
        for name in NAMES:
            preset_ranks(find_preset(preset), name)


if __name__ == "__main__":
    as_child(_train)
