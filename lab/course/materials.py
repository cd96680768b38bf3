"""The data and the models that the notebooks start from. They are the demo's, and whatever is missing is trained once.

`LAB_PRESET=tiny` makes them all small, so that a notebook runs in seconds and its numbers mean nothing.
"""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from lab.checks import check_choice
from lab.ctr.models.registry import CLICK_MODELS
from lab.embeddings.pretrained.encoder import DEFAULT_ENCODER, Encoder, EncoderUnavailableError
from lab.embeddings.vectors import Vectors, from_run
from lab.errors import warn
from lab.readers.lists.misspelling_lists import read_misspellings
from lab.readers.text.corpora import find_corpus
from lab.storage.paths import bundled
from lab.thesis.demo import everyday_model
from lab.thesis.demo import shop as demo_shop
from lab.thesis.presets import find_preset
from lab.thesis.training import click_models
from lab.thesis.training.word_vectors import MODELS, trained_vectors


def corpus_name() -> str:
    """What `lab.train` calls the text that `corpus_lines` gives."""
    return find_preset().corpus


def corpus_lines() -> list[str]:
    """The text that the demo's vectors learn from: WordNet's definitions and some Wikipedia articles, shuffled."""
    return list(find_corpus(corpus_name()).lines())


def demo_vectors(*names: str) -> dict[str, Vectors]:
    """The demo's word vectors by name, such as `skipgram`, `subword`, `moe` and `retrofit`; or all of them."""
    for name in names:
        check_choice("model", name, tuple(MODELS))
    return trained_vectors(find_preset(), *names)


def everyday_vectors() -> Vectors:
    """The demo's best vectors for what people type: `everyday`, or `retrofit` where the hub is out of reach."""
    preset = find_preset()
    everyday_model.settle(preset)
    return from_run(everyday_model.everyday_or_stand_in(preset).run())


def misspellings(part: str) -> pd.DataFrame:
    """Real `misspelling`s from codespell with their `correction`s. No correction is in two of the parts."""
    check_choice("part", part, ("fit", "dev", "test"))
    return read_misspellings(f"codespell-{part}")[["misspelling", "correction"]].copy()


def click_log() -> tuple[pd.DataFrame, pd.DataFrame]:
    """The simulated log's earlier period, which the demo's click models learn from, and its later one."""
    preset = find_preset()
    rows = click_models.log_job(preset).run().table("log")
    rows = rows.rename(columns={"click": "clicks"}).assign(impressions=1)
    cut = len(click_models.periods(preset).earlier)  # the rows are in order of time
    return rows[:cut].copy(), rows[cut:].reset_index(drop=True)


def click_model(name: str) -> Path:
    """The run of a click model that has learned from the earlier period, for `lab.predict_ctr`."""
    check_choice("model", name, tuple(CLICK_MODELS))
    return click_models.model_run(find_preset(), name).path


def shop() -> tuple[pd.DataFrame, pd.DataFrame]:
    """The demo's model-written catalog of what people buy, and its generated judgments."""
    preset = find_preset()
    return demo_shop.catalog(preset), demo_shop.judgments(preset)


def shop_ads() -> pd.DataFrame:
    """The `title` and `description` of a model-written ad for each kind of thing that the shop sells."""
    return demo_shop.kinds(find_preset())[["ad", "description"]].rename(columns={"ad": "title"})


def shop_index() -> Path:
    """The run that has indexed the shop, for `lab.search`."""
    preset = find_preset()
    everyday_model.settle(preset)
    return demo_shop.shop_index(preset).run().path


def sentence_encoder() -> Callable[[Sequence[str]], np.ndarray] | None:
    """The transformer all-MiniLM-L6-v2, as a function from texts to unit vectors. It downloads 90 MB once.

    Where the Hugging Face hub is out of reach, a note says so, and the result is None.
    """
    try:
        return Encoder(DEFAULT_ENCODER).encode_texts
    except EncoderUnavailableError as error:
        warn(f"{error} The notebook goes on without it.")
        return None


def example(name: str) -> Path:
    """One of the small made-up files that come with the lab, such as `search-terms.csv`."""
    folder = bundled("data")
    check_choice("example", name, tuple(sorted(path.name for path in folder.iterdir() if path.is_file())))
    return folder / name
