"""The neighborhood test for a pretrained transformer encoder, over the vocabulary of the lab's own vectors."""

from functools import cache

import pandas as pd

from lab.embeddings.benchmarks.neighborhoods import rank_corrections
from lab.embeddings.benchmarks.scores import VERSION
from lab.embeddings.pretrained.encoder import DEFAULT_ENCODER, Encoder, encoder_identity, find_encoder
from lab.embeddings.retrofit.retrofitting import VERSION as RETROFIT_VERSION
from lab.embeddings.retrofit.retrofitting import with_attention
from lab.embeddings.vectors import Vectors, from_run
from lab.readers.files import table_checksum
from lab.runtime.progress import bar
from lab.storage.building import Job
from lab.storage.runs import RESULT, Contents, Recipe
from lab.thesis.chapter4.compared_models import REFERENCE, main_models
from lab.thesis.chapter4.validity import draw_validity, ranks_by_seed, validity_by_k
from lab.thesis.declaration import WORD_SCORING, Experiment
from lab.thesis.demo.typo_ranks import named_pairs
from lab.thesis.outcome import Findings
from lab.thesis.presets import Preset
from lab.thesis.training.word_scores import leading
from lab.thesis.training.word_vectors import model_job

PRETRAINED = ("transformer", "distilled", "distilled, retrofitted")


def encode_vocabulary(name: str, vocabulary: Vectors) -> Vectors:
    """The encoder's own outputs, for known words and for misspellings alike."""
    encoder = Encoder(find_encoder(name))
    with bar("transformer") as progress:
        outputs = encoder.encode(vocabulary.words, progress)  # [words, dim]
    return Vectors(vocabulary.words, outputs, vocabulary.counts, speller=encoder.encode)


def distilled(encoded: Vectors) -> Vectors:
    """As `lab distill` makes them: less their mean, and without the encoder, so a misspelling has no vector."""
    return Vectors(encoded.words, encoded.matrix - encoded.matrix.mean(axis=0), encoded.counts)


def find(preset: Preset, encoder: str = DEFAULT_ENCODER) -> Findings:
    base = model_job(preset, REFERENCE).run()
    fit = named_pairs(preset.chapter4.fit)
    inputs = {"words": table_checksum(base.table("vocabulary")), "encoder": encoder_identity(find_encoder(encoder))}

    @cache
    def pretrained() -> dict[str, Vectors]:
        encoded = encode_vocabulary(encoder, from_run(base))
        plain = distilled(encoded)
        return dict(zip(PRETRAINED, [encoded, plain, with_attention(plain, fit)], strict=True))

    def ranks_of(model: str, pairs: pd.DataFrame) -> pd.DataFrame:
        settings = {"model": model, "experiment": EXPERIMENT.version, "retrofit": RETROFIT_VERSION}
        lists = {"pairs": table_checksum(pairs), "fit": table_checksum(fit)}
        recipe = Recipe("transformer-ranks", RESULT, "transformer-ranks", VERSION, settings, inputs | lists)
        job = Job(recipe, lambda: Contents(tables={"ranks": rank_corrections(pretrained()[model], pairs)}))
        return job.run().table("ranks")

    tables = []
    for name in preset.chapter4.test:
        pairs = named_pairs(name)
        ranks = {model: [ranks_of(model, pairs)] for model in PRETRAINED}
        tables.append(validity_by_k(ranks_by_seed(main_models(preset), pairs) | ranks).assign(pairs=name))
    return Findings(
        {"scores": leading(pd.concat(tables), "pairs")},
        [
            f"`transformer` is {encoder}. It encodes each word alone, with no sentence to help it, and it learned from "
            f"far more text than {preset.corpus}, which may have held these misspellings.",
            "`distilled` keeps its vectors for the same vocabulary, less their mean. It has none for a misspelling, so "
            "it scores 0 until it is retrofitted. Both are our addition.",
        ],
    )


EXPERIMENT = Experiment(
    name="transformer",
    title="Neighborhood validity of a pretrained transformer",
    version=2,
    find=find,
    draw=draw_validity,
    uses=[WORD_SCORING],
    option="encoder",
)
