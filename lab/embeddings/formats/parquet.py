"""A Parquet table with the columns `word`, `vector` and, if it likes, `count`."""

from pathlib import Path

import numpy as np
import pyarrow
import pyarrow.parquet

from lab.embeddings.formats import rows
from lab.embeddings.formats.format import Format
from lab.embeddings.vectors import Vectors
from lab.errors import LabError
from lab.readers.tables.opening import named_column, read_parquet
from lab.storage.outputs import replacing


def recognizes(path: Path, start: bytes) -> bool:
    return path.suffix.lower() in FORMAT.suffixes


def read(path: Path, most: int | None) -> Vectors:
    table = read_parquet(path).iloc[:most]
    words = named_column(table, "word", str(path))
    vectors = named_column(table, "vector", str(path))
    try:
        matrix = np.stack(vectors.tolist()).astype(np.float32).reshape(len(table), -1)
        counts = table["count"].to_numpy(dtype=np.int64) if "count" in table else None
    except (ValueError, TypeError) as error:
        raise LabError(f"{path}: `vector` must hold lists of numbers of one length, and `count` numbers.") from error
    return rows.from_columns(path, [str(word) for word in words], matrix, counts)


def write(vectors: Vectors, path: Path, outputs: np.ndarray | None) -> list[Path]:
    lists = pyarrow.FixedSizeListArray.from_arrays(vectors.matrix.ravel(), vectors.matrix.shape[1])
    table = pyarrow.table({"word": vectors.words, "count": vectors.counts, "vector": lists})
    if not vectors.has_counts:
        table = table.drop_columns("count")
    with replacing(path) as draft:
        pyarrow.parquet.write_table(table, draft)
    return [path]


FORMAT = Format(name="parquet", title="Parquet", recognizes=recognizes, read=read, suffixes=(".parquet",), write=write)
