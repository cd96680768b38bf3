"""Finding a table's header by its shape alone, when no column's name is known."""

from collections import Counter
from collections.abc import Iterable

_REGULAR = 0.75  # the share of a table's rows that are as wide as its header


def header_by_shape(rows: Iterable[tuple[int, list[str]]]) -> tuple[int, int, int]:
    """The header's (rows as wide as it, cells, -line). The larger, the likelier that the separator is right.

    A table's rows are equally wide. Sentences that are cut at their commas are not, and they make one column.
    """
    filled = [(line, cells) for line, cells in rows if "".join(cells).strip()]
    if not filled:
        return 0, 0, 0
    first_line, first_cells = filled[0]
    width, count = Counter(len(cells) for _, cells in filled).most_common(1)[0]
    # A spreadsheet pads a title with empty cells.
    headers = [line for line, cells in filled if len(cells) == width and any(cells[1:])]
    if not headers:
        return 0, len(first_cells), -first_line
    from_header = sum(line >= headers[0] for line, _ in filled)
    if len(first_cells) == 1 and count < _REGULAR * from_header:
        return 0, 1, -first_line
    return count, width, -headers[0]
