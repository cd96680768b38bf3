"""Writing a table, in the format that its name ends in. Text stays text in a spreadsheet."""

import io
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from lab.errors import LabError
from lab.readers.tables.formulas import escaped, map_texts
from lab.storage.outputs import check_output_file, replacing_all
from lab.storage.paths import PathLike, as_path

WRITABLE = (".csv", ".tsv", ".csv.gz", ".tsv.gz", ".parquet", ".xlsx")
_EXCEL_ROWS = 1_048_575
_EXCEL_CHARACTERS = 32_767  # in a cell
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def check_writable(given: PathLike) -> Path:
    path = as_path(given)
    if path.is_dir():
        raise LabError(f"{path} is a folder. Name a file, such as {path / 'table.csv'}.")
    if not path.name.lower().endswith(WRITABLE):
        raise LabError(f"The name {path} must end in one of {', '.join(WRITABLE)}, which chooses the format.")
    check_output_file(path)
    return path


def write_table(table: pd.DataFrame, given: PathLike) -> None:
    write_tables({given: table})


def write_tables(tables: Mapping[PathLike, pd.DataFrame]) -> None:
    """All of these files, or none."""
    paths = [check_writable(given) for given in tables]
    with replacing_all(paths) as drafts:
        for table, draft in zip(tables.values(), drafts, strict=True):
            _write(table, draft)


def _write(table: pd.DataFrame, file: Path) -> None:
    if file.suffix == ".parquet":
        if table.columns.has_duplicates:
            raise LabError(f"{file.name}: Parquet cannot hold two columns of one name. Write a .csv instead.")
        table.to_parquet(file, index=False)
    elif file.suffix == ".xlsx":
        file.write_bytes(workbook({"Sheet1": table}))
    else:
        separator = "\t" if file.name.endswith((".tsv", ".tsv.gz")) else ","
        map_texts(table, escaped).to_csv(file, index=False, sep=separator)


def workbook(sheets: Mapping[str, pd.DataFrame]) -> bytes:
    """An `.xlsx` file with a sheet for each table."""
    for table in sheets.values():
        check_fits_a_sheet(table)
    file = io.BytesIO()
    with pd.ExcelWriter(file, engine="xlsxwriter", engine_kwargs={"options": {"in_memory": True}}) as writer:
        for name, table in sheets.items():
            sheet = writer.book.add_worksheet(name)
            sheet.add_write_handler(str, _write_text)
            sheet.freeze_panes(1, 0)
            table.to_excel(writer, sheet_name=name, index=False)
            sheet.autofit(400)
    return file.getvalue()


def _write_text(sheet: Any, row: int, column: int, text: str, *style: Any) -> int | None:
    """`=1+1` is somebody's text, and no formula. None leaves an empty cell to the library."""
    return sheet.write_string(row, column, text, *style) if text else None


def check_fits_a_sheet(table: pd.DataFrame) -> None:
    remedy = "Write .parquet or .csv."
    if len(table) > _EXCEL_ROWS:
        raise LabError(f"Excel holds {_EXCEL_ROWS:,} rows, and this table has {len(table):,}. {remedy}")
    for name, cells in table.select_dtypes(exclude=["number", "bool", "datetime"]).items():
        for row, cell in enumerate(cells, start=1):
            fault = _fault_in_excel(cell)
            if fault:
                raise LabError(f"Row {row:,} of the column {name!r} has {fault}, which Excel cannot hold. {remedy}")


def _fault_in_excel(cell: object) -> str:
    if getattr(cell, "tzinfo", None):
        return "a time zone"
    if not isinstance(cell, str):
        return ""
    if len(cell) > _EXCEL_CHARACTERS:
        return f"over {_EXCEL_CHARACTERS:,} characters"
    return f"a control character in {cell[:60]!r}" if _CONTROL.search(cell) else ""


def spreadsheet_csv(table: pd.DataFrame) -> bytes:
    """A CSV with the byte order mark by which Excel knows UTF-8."""
    return map_texts(table, escaped).to_csv(index=False).encode("utf-8-sig")
