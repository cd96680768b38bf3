"""The demo's `everyday` model: a pretrained encoder, distilled and then retrofitted. It is none of the thesis's.

It needs the Hugging Face hub once. Without the hub the demo skips it, and leaves a note that says why.
"""

from dataclasses import replace
from functools import cache
from pathlib import Path

from lab.embeddings.pretrained import everyday
from lab.embeddings.pretrained.distilling import distill_job
from lab.embeddings.pretrained.encoder import EncoderUnavailableError
from lab.embeddings.pretrained.everyday import EVERYDAY
from lab.embeddings.retrofit.retrofitting import retrofit_job
from lab.embeddings.sources import VectorSource
from lab.embeddings.vectors import from_run
from lab.errors import warn
from lab.runtime.resources import Resources
from lab.storage.building import Job
from lab.storage.outputs import replacing
from lab.storage.paths import home
from lab.storage.runs import Contents
from lab.thesis.presets import Preset
from lab.thesis.training.word_vectors import embedding_jobs

DISTILLED = "distilled"  # the same vectors before the retrofit


@cache
def everyday_jobs(preset: Preset) -> dict[str, Job]:
    """`everyday` and `distilled`; or nothing, if the preset does without the hub."""
    if not preset.everyday_words:
        return {}
    base = distill_job(words=preset.everyday_words)
    retrofit = retrofit_job(
        EVERYDAY, base.recipe.key, lambda: from_run(base.run()), None, Resources.choose(), preset.chapter4.fit
    )

    def build() -> Contents:
        about = base.run().facts
        contents = retrofit.build()
        contents.facts |= {"title": f"{about['title']}, retrofitted", "encoder": about["encoder"]}
        return contents

    return {EVERYDAY: replace(retrofit, build=build, needs=[base]), DISTILLED: base}


def everyday_or_stand_in(preset: Preset) -> Job:
    """The best vectors that the demo has for what people type: `everyday`, or the demo's `retrofit` in its place."""
    if not everyday_jobs(preset) or why_skipped(preset):
        return embedding_jobs(preset)["retrofit"]
    return everyday_jobs(preset)[EVERYDAY]


def everyday_source(preset: Preset) -> VectorSource:
    """What the demo's shop and SoftMatch start from. This does not ask the hub; `settle` does."""
    if not everyday_jobs(preset) or why_skipped(preset):
        return everyday.stand_in()
    return everyday.everyday(preset.everyday_words)


def settle(preset: Preset) -> None:
    """Make the everyday vectors if they are missing, or else note why they cannot be made."""
    if not everyday_jobs(preset):
        return
    try:
        everyday_jobs(preset)[EVERYDAY].run()
    except EncoderUnavailableError as error:
        with replacing(_note(preset)) as draft:
            draft.write_text(str(error), encoding="utf-8")
        warn(why_skipped(preset))


def has_everyday(preset: Preset) -> bool:
    return bool(everyday_jobs(preset)) and everyday_jobs(preset)[EVERYDAY].done


def why_skipped(preset: Preset) -> str:
    """What the demo skipped and how to get it, or an empty string."""
    if has_everyday(preset):
        return ""
    try:
        cause = _note(preset).read_text(encoding="utf-8")
    except FileNotFoundError:
        return ""
    return (
        f"The demo skipped `{EVERYDAY}`, its pretrained model of everyday words. {cause} "
        "The next `lab demo` tries again, and downloads 90 MB. Until then, search and SoftMatch know no synonyms."
    )


def forget_skip(preset: Preset) -> None:
    _note(preset).unlink(missing_ok=True)


def _note(preset: Preset) -> Path:
    return home() / "skipped" / f"{preset.name}-{EVERYDAY}.txt"
