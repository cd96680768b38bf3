"""An index's documents with their two-tower vectors, as Parquet, for a vector database or a few lines of numpy."""

from pathlib import Path

import pyarrow
import pyarrow.parquet

from lab.errors import LabError
from lab.retrieval.index import Index
from lab.retrieval.two_tower.vectors import TEMPERATURE
from lab.storage.outputs import replacing


def write_documents(index: Index, path: Path) -> list[Path]:
    """A document's score is its unit `vector` times the query's, plus its `boost`, which is 0 without clicks."""
    if index.towers is None:
        raise LabError("This index is older than the two-tower vectors. Index its catalog again.")
    matrix = index.towers.documents.unit_vectors()  # [documents, D]
    log_prior = index.towers.log_prior
    columns = {
        "id": index.documents["id"].to_numpy(),
        "title": index.documents["title"].to_numpy(),
        "vector": pyarrow.FixedSizeListArray.from_arrays(matrix.ravel(), matrix.shape[1]),
        "boost": TEMPERATURE * (log_prior - log_prior.min()),
    }
    with replacing(path) as draft:
        pyarrow.parquet.write_table(pyarrow.table(columns), draft)
    return [path]
