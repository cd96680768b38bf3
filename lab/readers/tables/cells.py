"""Numbers and dates as people spell them. A column is read one way throughout, or refused as ambiguous."""

import re
from typing import NoReturn

import numpy as np
import pandas as pd
import regex

from lab.checks import SettingError
from lab.errors import LabError, warn

_TRUTH = {"true": "1", "yes": "1", "y": "1", "false": "0", "no": "0", "n": "0"}
_POINT = r"[+-]?(?:(?:[1-9]\d{0,2}(?:,\d{2,3})*,\d{3}|\d+)(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?"  # 1,234.5
_COMMA = r"[+-]?(?:(?:[1-9]\d{0,2}(?:\.\d{3})+|\d+)(?:,\d*)?|,\d+)(?:e[+-]?\d+)?"  # 1.234,5
_NUMERIC_DATE = re.compile(r"^(\d{1,2})[/.-](\d{1,2})[/.-](\d{4}|\d{2})\b")
_WITH_HOUR = r"^(.+)\|(\d{1,2})$"  # 2026-05-01|13, in Microsoft's hourly reports
_GAPS = ("", "-", "--", "–", "—", "n/a", "#n/a", "na", "nan", "null", "none", "(not set)")
_WRONG_ENCODING = "If the file has a sign like £ there, its encoding was misread: save it as UTF-8. Else correct it."
_SIGN = r"(?:[A-Z]{0,3}\p{Sc}|[A-Z]{3}|kr\.?|zł|Kč|Ft|lei|Rs\.?|Rp|руб\.?|円|元)"
_CURRENCY = regex.compile(rf"(?<=^\s*-?){_SIGN}(?=\s*[-\d.,])|(?<=\d\s*){_SIGN}(?=\s*$)")


def refuse(
    cells: pd.Series, bad: pd.Series | np.ndarray, source: str, problem: str, setting: str = "", remedy: str = ""
) -> NoReturn:
    """Name the first bad cell: its file, line, column and value. `setting` and `remedy` are those of a `LabError`."""
    first = int(np.argmax(np.asarray(bad)))
    value = "an empty cell" if pd.isna(cells.iloc[first]) or cells.iloc[first] == "" else f"'{cells.iloc[first]}'"
    where = f"{source}, {cells.index.name or 'row'} {cells.index[first]}"
    raise LabError(f"{where}: {value[:60]} in column '{cells.name}' {problem}", setting, remedy)


def numbers(cells: pd.Series, source: str, *, whole: bool = False) -> np.ndarray:
    """Finite floats. With `whole`, counts: `1,234` and `1.234` then both mean a thousand and more."""
    if pd.api.types.is_numeric_dtype(cells):
        values = cells.to_numpy(dtype=float, na_value=np.nan)
    else:
        text = cells.astype(str).fillna("").str.lower().str.replace("[\\s'’\u00a0\u202f]", "", regex=True)
        text = text.replace(_TRUTH).str.replace("−", "-")
        scale = np.where(text.str.endswith("%"), 100, 1)
        text = text.str.removesuffix("%")
        point, comma = text.str.fullmatch(_POINT), text.str.fullmatch(_COMMA)
        if not (point | comma).all():
            is_bad = ~(point | comma)
            remedy = "Correct or remove the row." if text[is_bad].iloc[0].isascii() else _WRONG_ENCODING
            refuse(cells, is_bad, source, f"is not a number. {remedy}")
        readings = []
        if point.all():
            readings.append(text.str.replace(",", "").astype(float).to_numpy() / scale)
        if comma.all():
            readings.append(text.str.replace(".", "").str.replace(",", ".").astype(float).to_numpy() / scale)
        if not readings:
            refuse(cells, ~point, source, "has a decimal comma, and other rows have a point. Use one of them.")
        if whole:
            readings = [reading for reading in readings if (reading % 1 == 0).all()] or readings[:1]
        values = readings[0]
        if (differ := values != readings[-1]).any():
            if whole and not differ.all():  # `1,000` beside a plain `12` is no count with three decimals
                values = np.maximum(*readings)
            elif whole or text.str.contains(",").any():  # `1.234` is a decimal, as programs write it
                refuse(cells, differ, source, "can be read two ways. Write it plainly, like 1234 or 1.234.")
    if not np.isfinite(values).all():
        refuse(cells, ~np.isfinite(values), source, "is not a number. Correct or remove the row.")
    if whole and (bad := (values < 0) | (values % 1 != 0) | (values > 1e15)).any():
        refuse(cells, bad, source, "is not a count. It must be a whole number, 0 or more.")
    return values


def gaps(cells: pd.Series) -> pd.Series:
    """Which cells of a column of numbers or dates say that there is no value."""
    if pd.api.types.is_numeric_dtype(cells) or pd.api.types.is_datetime64_any_dtype(cells):
        return cells.isna()
    return cells.astype(str).fillna("").str.strip().str.lower().isin(_GAPS)


def numbers_or_zero(cells: pd.Series, source: str) -> np.ndarray:
    """A gap is 0."""
    present = ~gaps(cells).to_numpy()
    values = np.zeros(len(cells))
    if present.any():
        values[present] = numbers(cells[present], source)
    return values


def amounts(cells: pd.Series, source: str) -> np.ndarray:
    """Numbers that may have a currency's sign or code on either side. A gap is 0."""
    if pd.api.types.is_numeric_dtype(cells):
        return numbers_or_zero(cells, source)
    text = cells.astype(str).fillna("")
    distinct = text.unique()
    signs = {sign for cell in distinct for sign in _CURRENCY.findall(cell)}
    if len(signs) > 1:
        warn(f"{source}: column '{cells.name}' mixes {', '.join(sorted(signs))}. Its sums add them as one currency.")
    return numbers_or_zero(text.map({cell: _CURRENCY.sub("", cell) for cell in distinct}), source)


def currency(cells: pd.Series) -> str:
    """The sign or code that a column of amounts carries in its cells or its name, if it is just one."""
    signs = {sign for cell in cells.astype(str).fillna("").unique() for sign in _CURRENCY.findall(cell)}
    signs = signs or set(regex.findall(rf"\(({_SIGN})\)", str(cells.name)))
    return signs.pop() if len(signs) == 1 else ""


def times(cells: pd.Series, source: str, date_format: str | None = None) -> np.ndarray:
    """Floats that sort as the times do. Plain numbers (days, epoch seconds, 20260304) are kept."""
    hours = np.zeros(len(cells))
    if pd.api.types.is_datetime64_any_dtype(cells):
        parsed = pd.to_datetime(cells, utc=True)
    else:
        text = cells.astype(str).fillna("").str.strip()
        if "|" not in (date_format or "") and text.str.fullmatch(_WITH_HOUR).all():
            hours = text.str.replace(_WITH_HOUR, r"\2", regex=True).astype(float).to_numpy()
            text = text.str.replace(_WITH_HOUR, r"\1", regex=True)
        if date_format is None and text.str.fullmatch(r"\d+([.,]\d+)?").all():
            return text.str.replace(",", ".").astype(float).to_numpy()
        try:
            parsed = pd.to_datetime(text, format=date_format or "ISO8601", errors="coerce", utc=True)
        except (ValueError, re.error) as error:
            raise SettingError(f"{date_format} is not a format like %d/%m/%Y: {error}", "date_format") from error
        if date_format is None and parsed.isna().any():
            day_first = _day_first(text, source)
            others = pd.to_datetime(text[parsed.isna()], format="mixed", dayfirst=day_first, errors="coerce", utc=True)
            parsed = parsed.astype("datetime64[us, UTC]").fillna(others)
    if parsed.isna().any():
        remedy = "Correct it, or give --date-format (like %d/%m/%Y)."
        refuse(cells, parsed.isna(), source, "is not a date.", "date_format", remedy)
    return (parsed - pd.Timestamp(0, tz="UTC")).dt.total_seconds().to_numpy() + 3600 * hours


def _day_first(text: pd.Series, source: str) -> bool:
    parts = text.str.extract(_NUMERIC_DATE).astype(float)
    day_first, month_first = (parts[0] > 12).any(), (parts[1] > 12).any()
    if day_first and month_first:
        refuse(text, parts[1] > 12, source, "has the month first, and other rows the day. Use one order.")
    if not (day_first or month_first) and (differ := (parts[0] != parts[1]) & parts[0].notna()).any():
        remedy = "Give --date-format, like %d/%m/%Y."
        refuse(text, differ, source, "may have the day or the month first.", "date_format", remedy)
    return bool(day_first)
