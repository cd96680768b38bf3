"""Indexing a catalog and comparing its rankers, as jobs. The commands, the demo and the experiments share these."""

import secrets
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING

import pandas as pd

from lab.embeddings.pretrained.encoder import encoder_identity
from lab.embeddings.pretrained.everyday import STAND_IN, STAND_IN_NOTE
from lab.embeddings.sources import VectorSource
from lab.errors import warn
from lab.retrieval.files.judgments import Judgments
from lab.retrieval.rankers.hits import Ranker
from lab.runtime.resources import Resources
from lab.storage.building import Job
from lab.storage.runs import ONCE, SEARCH_COMPARISON, SEARCH_INDEX, Contents, Recipe

if TYPE_CHECKING:
    from lab.retrieval.learning import Learner

INDEX = "search"
COMPARISON = "ranker comparison"
VERSIONS = {INDEX: 2, COMPARISON: 2}  # raise the first when an index or any of its rankers gives other hits


@dataclass(frozen=True)
class IndexPlan:
    """What an index is made of. Its tables are read only if a run has to be built."""

    name: str
    identity: dict[str, str]  # checksums of the tables, for a recipe
    documents: Callable[[], pd.DataFrame]
    judgments: Callable[[], Judgments | None]
    vectors: VectorSource  # the pretrained ones
    language: str | None = None
    resources: Resources = field(default_factory=Resources.choose)

    def learner(self) -> "Learner":
        """This trains the two-tower vectors on the catalog, and so imports torch."""
        from lab.retrieval.index import Index
        from lab.retrieval.learning import Learner

        vectors_for = partial(self.vectors.for_texts, name=f"{self.name}-catalog")
        return Learner(Index.of(self.documents(), vectors_for, self.language), self.resources)


def index_job(plan: IndexPlan) -> Job:
    def build() -> Contents:
        from lab.retrieval.search_index import SearchIndex

        judgments = plan.judgments()
        learner = plan.learner()
        index, reranker, why_not = learner.taught(judgments) if judgments else (learner.index, None, "")
        if why_not:
            warn(f"{why_not} So this index ranks by the blend.")
        contents = SearchIndex(index, reranker, plan.vectors.name).contents()
        contents.facts |= {
            "training_seconds": round(learner.seconds, 1),
            "simulated": bool(judgments and judgments.simulated),
        }
        return contents

    inputs = plan.identity | {"vectors": plan.vectors.identity} | plan.resources.inputs
    recipe = Recipe(f"{plan.name}-search", SEARCH_INDEX, INDEX, VERSIONS[INDEX], {"language": plan.language}, inputs)
    return Job(recipe, build, plan.vectors.needs)


def comparison_job(
    plan: IndexPlan,
    models: Mapping[str, VectorSource] | None = None,
    own: Mapping[str, Ranker] | None = None,
    encoder: str | None = None,
    cross_encoder: str | None = None,
) -> Job:
    """The arguments are those of `Rivals`. The recipe names the index's, which is how the app pairs the two."""
    sources = dict(models or {})

    def build() -> Contents:
        from lab.retrieval.evaluation.comparison import Rivals, compare

        judgments = plan.judgments()
        assert judgments is not None
        rivals = Rivals(own or {}, {name: source.load() for name, source in sources.items()}, encoder, cross_encoder)
        results = compare(plan.learner(), judgments, plan.vectors.name, rivals)
        if plan.vectors.identity == STAND_IN:
            results.notes.insert(0, STAND_IN_NOTE)
        contents = results.contents()
        contents.facts["catalog"] = plan.identity.get("catalog")  # so that the app lists a catalog's runs together
        return contents

    inputs = {"index": index_job(plan).recipe.key}
    inputs |= {f"vectors {name}": source.identity for name, source in sources.items()}
    transformers = {"encoder": encoder, "cross-encoder": cross_encoder}
    inputs |= {role: encoder_identity(name) for role, name in transformers.items() if name}
    if own:  # the lab cannot know whether the user's engine has changed
        inputs[ONCE] = str(secrets.randbits(63))
    recipe = Recipe(f"{plan.name}-rankers", SEARCH_COMPARISON, COMPARISON, VERSIONS[COMPARISON], {}, inputs)
    return Job(recipe, build, [*plan.vectors.needs, *(job for source in sources.values() for job in source.needs)])
