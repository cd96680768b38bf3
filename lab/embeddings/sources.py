"""Word vectors as an input of another model. They are read, or made, only if that model has to be trained."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from lab.embeddings.vectors import Vectors, from_run
from lab.storage.building import Job


@dataclass(frozen=True)
class VectorSource:
    name: str
    identity: str  # for a recipe: it tells these vectors from all others
    load: Callable[[], Vectors]
    path: Path | None = None
    needs: Sequence[Job] = ()  # the jobs that `load` runs
    extend: Callable[[Iterable[str], str], Vectors] | None = None  # for vectors that can learn the words of any texts

    @classmethod
    def of_job(cls, name: str, job: Job) -> "VectorSource":
        return cls(name, job.recipe.key, lambda: from_run(job.run()), needs=[job])

    def for_texts(self, texts: Iterable[str], name: str) -> Vectors:
        """The vectors, with every word of the texts if they can learn new words. `name` says what the texts are."""
        return self.extend(texts, name) if self.extend else self.load()
