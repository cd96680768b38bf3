"""From the words, numbers, counts and texts that a user has to those that `Vectors` works with."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from lab.errors import LabError

LARGEST = 1e15  # a vector's squared length must fit a float32


def checked_words(words: Iterable[str]) -> list[str]:
    if isinstance(words, str | set | frozenset | Mapping) or not isinstance(words, Iterable):
        raise LabError(f"`words` must be a list, in the order of the matrix's rows, and not a {type(words).__name__}.")
    listed = list(words)
    if not listed:
        raise LabError("`words` is empty. Vectors need at least one word.")
    for row, word in enumerate(listed):
        if not isinstance(word, str):
            raise LabError(f"`words` must hold text, and words[{row}] is {word!r:.60}. The words come first.")
    if len(set(listed)) < len(listed):
        word, times = Counter(listed).most_common(1)[0]
        raise LabError(f"`words` holds {word!r} {times:,} times. Keep one row for each word.")
    return [str(word) for word in listed]  # NumPy's strings become Python's


def checked_texts(texts: Iterable[Any]) -> list[Any]:
    """Texts, or lists of words as they were given. Several columns are joined, and a missing cell is an empty text."""
    if isinstance(texts, str):
        raise LabError("Many texts are needed, and this is one string. Put it in a list.")
    if sparse.issparse(texts):
        raise LabError("Texts are needed, and this is a sparse matrix. Give the texts that it was made from.")
    if isinstance(texts, bytes | Mapping) or not isinstance(texts, Iterable):
        raise LabError(f"Texts are a list or a column of strings, and this is {texts!r:.60}.")
    rows = texts if isinstance(texts, pd.DataFrame | np.ndarray) else list(texts)
    if isinstance(rows, list) and all(map(_is_list_of_words, rows)):
        return rows
    table = pd.DataFrame(rows, dtype=object)
    return [" ".join(map(str, row)) for row in table.fillna("").to_numpy()]


def _is_list_of_words(row: object) -> bool:
    return isinstance(row, list) and all(isinstance(word, str) and word.split() == [word] for word in row)


def checked_matrix(matrix: Any, words: list[str]) -> np.ndarray:
    """[words, dim] float32. An array that already is one is not copied."""
    numbers = _numbers(matrix, np.float32, "`matrix` must hold real numbers, in rows of one length")
    if numbers.ndim != 2 or numbers.shape[1] == 0:
        raise LabError(f"`matrix` must have the shape [words, dimensions], and has {list(numbers.shape)}.")
    if len(numbers) != len(words):
        advice = "Transpose it." if numbers.shape[1] == len(words) else "Give one row for each word."
        raise LabError(f"There are {len(words):,} words, and `matrix` has {len(numbers):,} rows. {advice}")
    row = first_unusable_row(numbers)
    if row is not None:
        raise LabError(f"The vector of {words[row]!r} is not finite, or is huge. Remove that row.")
    return numbers


def zipf_counts(size: int) -> np.ndarray:
    """[size] An estimate by Zipf's law, for words that come without counts and are taken to be in their order."""
    ranks = np.arange(1, size + 1)
    return 5 * size // ranks


def checked_counts(counts: Any, words: list[str]) -> np.ndarray:
    numbers = _numbers(counts, np.float64, "`counts` must hold a number for each word")
    if numbers.shape != (len(words),):
        raise LabError(f"There are {len(words):,} words, and `counts` has the shape {list(numbers.shape)}.")
    usable = (numbers >= 0) & (numbers < 2**63) & (numbers == numbers.round())
    if not usable.all():
        row = usable.argmin()
        raise LabError(f"A count is a whole number of at least 0, and that of {words[row]!r} is {numbers[row]:g}.")
    return numbers.astype(np.int64).clip(min=1)


def first_unusable_row(matrix: np.ndarray) -> int | None:
    """The first row with a NaN, an infinity or a huge number."""
    if matrix.min() > -LARGEST and matrix.max() < LARGEST:  # false for NaN too
        return None
    usable = (np.abs(matrix) < LARGEST).all(axis=1)
    return int(usable.argmin())


def _numbers(given: Any, dtype: type, demand: str) -> np.ndarray:
    try:
        if isinstance(given, list | tuple):
            given = [_without_torch(row) for row in given]
        array = np.asarray(_without_torch(given))
        if array.dtype.kind in "cUS":
            raise TypeError("it holds text or complex numbers")
        with np.errstate(over="ignore"):  # what overflows is refused as not finite
            return array.astype(dtype, copy=False)
    except (TypeError, ValueError) as error:
        raise LabError(f"{demand} ({error}).") from error


def _without_torch(given: Any) -> Any:
    """A tensor becomes a copy, which further training leaves alone. NumPy has no bfloat16."""
    return given.detach().cpu().float().numpy().copy() if hasattr(given, "detach") else given
