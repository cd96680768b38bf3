"""A catalog's indexes and comparisons, which the pages show as one entry."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from lab.dashboard.names import given_name
from lab.storage.runs import SEARCH_COMPARISON, SEARCH_INDEX, Run, last_asked

KINDS = (SEARCH_INDEX, SEARCH_COMPARISON)


@dataclass(frozen=True)
class Catalog:
    runs: list[Run]  # the one last asked for comes first

    @property
    def name(self) -> str:
        """The user's name for it, or else that of its file."""
        return next(filter(None, map(given_name, self.runs)), self.runs[0].recipe.name.rpartition("-")[0])

    @property
    def index(self) -> Run | None:
        return self._latest(SEARCH_INDEX)

    @property
    def comparison(self) -> Run | None:
        return self._latest(SEARCH_COMPARISON)

    @property
    def is_paired(self) -> bool:
        """Whether the index and the comparison were made from the same judgments and vectors."""
        return bool(self.index and self.comparison and _index_key(self.index) == _index_key(self.comparison))

    def _latest(self, kind: str) -> Run | None:
        """One that belongs with the latest run is preferred."""
        of_kind = [run for run in self.runs if run.recipe.kind == kind]
        paired = [run for run in of_kind if _index_key(run) == _index_key(self.runs[0])]
        return next(iter(paired + of_kind), None)


def _index_key(run: Run) -> str:
    return run.recipe.key if run.recipe.kind == SEARCH_INDEX else run.recipe.inputs["index"]


def around(run: Run, others: Iterable[Run]) -> Catalog:
    """Just this index or comparison, with its counterpart."""
    return Catalog([run, *(other for other in others if _index_key(other) == _index_key(run))])


def by_name(runs: Iterable[Run], taken: Iterable[str] = ()) -> dict[str, Catalog]:
    """The runs grouped by their catalog's checksum, the latest first. Catalogs of one name also show their time."""
    latest_first = sorted((run for run in runs if run.recipe.kind in KINDS), key=last_asked, reverse=True)
    checksums = {_index_key(run): _checksum(run) for run in latest_first if _checksum(run)}
    groups = defaultdict(list)
    for run in latest_first:
        groups[checksums.get(_index_key(run), _index_key(run))].append(run)
    catalogs = [Catalog(group) for group in groups.values()]
    uses = Counter([*taken, *(catalog.name for catalog in catalogs)])
    named = {}
    for catalog in catalogs:
        made = min(run.created for run in catalog.runs)[:19].replace("T", " ")
        name = f"{catalog.name} of {made}" if uses[catalog.name] > 1 else catalog.name
        named[catalog.runs[0].path.name if name in named else name] = catalog
    return named


def _checksum(run: Run) -> str | None:
    """An older comparison does not record it."""
    return run.recipe.inputs.get("catalog") or run.facts.get("catalog")
