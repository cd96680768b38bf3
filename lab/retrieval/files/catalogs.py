"""A catalog: the products or documents to search, as a table of `id`, `title`, `description` and `attributes`."""

import re
from dataclasses import replace
from pathlib import Path

import pandas as pd

from lab.ctr.logs.click_table import ColumnMap, Table
from lab.errors import LabError, warn
from lab.readers.row_counts import log_row_counts
from lab.readers.tables.opening import column_key, named_column
from lab.readers.text.tokens import tidy
from lab.readers.text.webpages import fragment_text
from lab.retrieval.files.sheets import SHORT_DESCRIPTION, SPARE_IDS, Sheet, open_sheet, strings
from lab.storage.paths import as_path

MOST_DOCUMENTS = 1_000_000
MOST_CHARACTERS = 200_000_000
TEXTS = ["title", "description", "attributes"]

# The names of the columns of attributes, in lower case and without separators.
_MAKER = r"brands?|manufacturer|maker|vendor"
_KIND = r"(sub)?categor(y|ies)(path|hierarchy|\d)?|department|class|type|tags"
_VARIANT = r"colou?r|size|material|pattern|style|flavou?r|(option|attribute)\d*values?|option\d+$|attributes"
_CODE = r"sku|upc|ean|gtin|isbn|asin|mpn|barcodes?|model|(manufacturer)?partnumber|externalproductid"
_ATTRIBUTE = re.compile(
    rf"(google|feed)?(product|item|variant|seller)?({_MAKER}|{_KIND}|{_VARIANT}|{_CODE})(name|number)?"
)
_OF_MAKER = re.compile(rf"(product|item)?({_MAKER})(name)?")
# Shopify fills a lone variant's value with the first. The others are how WooCommerce and Magento store a product.
_PLACEHOLDER = r"Default Title|((simple|variable|variation|configurable|grouped|external|virtual|downloadable)(, )?)+"
_NUMBERED = "numbered"  # a catalog's attribute: whether the lab made up its ids


def read_catalog(table: Table, columns: ColumnMap | None = None) -> pd.DataFrame:
    """Also from a BEIR folder, or from a table of judgments that names each product's title.

    Ids are text, unless a DataFrame or a Parquet file has whole numbers.
    """
    if not isinstance(table, pd.DataFrame) and as_path(table).is_dir():
        table = _corpus_in(as_path(table))
    sheet = open_sheet(table, columns)
    if not sheet.has("query"):
        _check_size(len(sheet.raw), MOST_DOCUMENTS, "documents", sheet.source)
    for ours in TEXTS:
        if sheet.mapping.get(ours) and sheet.theirs(ours) != sheet.mapping[ours]:
            raise LabError(f"{sheet.source} lacks a column of --column {ours}={'+'.join(sheet.mapping[ours])}.")
    rows = len(sheet.raw)
    sheet = _in_default_store(_without_unfit_ids(sheet))

    documents = _texts(sheet)
    has_text = documents["title"].str.contains(r"[^\s\-.]")
    if not has_text.any():
        raise LabError(f"{sheet.source} has no text to search: every title is empty.")
    if not has_text.all():
        warn(f"{sheet.source}: left out {(~has_text).sum():,} row(s) with no text.")
    attributes = _attributes(sheet)
    documents = documents.assign(id=_ids(sheet, documents, attributes))[has_text]
    attributes = attributes[has_text]
    distinct = _without_repeats(documents, attributes, sheet)
    distinct = distinct.assign(attributes=distinct["id"].map(_gathered(attributes, documents["id"])).astype(str))

    _check_size(len(distinct), MOST_DOCUMENTS, "documents", sheet.source)
    characters = sum(distinct[name].str.len().sum() for name in TEXTS)
    _check_size(characters, MOST_CHARACTERS, "characters of text", sheet.source)
    dropped = {
        "of other store views": rows - len(sheet.raw),
        "with no text": int((~has_text).sum()),
        "that repeat a product or add a variant to it": len(documents) - len(distinct),
    }
    log_row_counts(sheet.source, len(distinct), dropped)
    catalog = distinct[["id", *TEXTS]].reset_index(drop=True)
    catalog.attrs[_NUMBERED] = not sheet.has("id")
    return catalog


def rows_of(sheet: Sheet, catalog: pd.DataFrame) -> pd.Series:
    """The catalog's row for each of the sheet's: by its id, or by its title if that finds more of them."""
    found = []
    if sheet.has("id") or not sheet.has("title"):
        by_id = pd.Series(catalog.index, catalog["id"].astype(str))
        ids = sheet.text("id")
        found.append(ids.map(by_id).fillna(ids.str.removesuffix(".0").map(by_id)))
    if sheet.has("title"):
        titles = plain(sheet.text("title"))
        if not sheet.has("id"):  # a log's column `product` may hold ids
            found.append(titles.map(pd.Series(catalog.index, catalog["id"].astype(str))))
        by_title = pd.Series(catalog.index, catalog["title"].str.lower())
        found.append(titles.str.lower().map(by_title[~by_title.index.duplicated()]))
    elif catalog.attrs.get(_NUMBERED):
        warn(
            f"{sheet.source} names products by id, but the catalog has no column of ids. So its products were numbered "
            "from 1, which may match the wrong ones.",
            "catalog_id",
            'If it has such a column, map it with --column id="Its name".',
        )
    if catalog.attrs.get(_NUMBERED):
        found.reverse()  # of two equal matches, that by title is the safer
    return max(found, key=pd.Series.count)


def _corpus_in(folder: Path) -> Path:
    for path in sorted(folder.glob("corpus.*")):
        return path
    raise LabError(f"{folder} is a folder without BEIR's corpus.jsonl. Name the catalog's file.")


def _check_size(size: int, most: int, unit: str, source: str) -> None:
    if size > most:
        raise LabError(f"{source} has {size:,} {unit}, past the limit of {most:,}. Give a part of the catalog.")


def plain(texts: pd.Series) -> pd.Series:
    """Without the tags and entities that shops leave in their exports."""
    return texts.map({text: tidy(fragment_text(text)) for text in texts.unique()}).astype(str)


def _without_unfit_ids(sheet: Sheet) -> Sheet:
    """Some products have no barcode, and some share one. The catalog then does without ids."""
    if "id" in sheet.mapping or not sheet.has("id") or sheet.theirs("id")[0] not in SPARE_IDS:
        return sheet
    ids = sheet.text("id")
    titles = sheet.text("description" if sheet.has("description") and not sheet.has("title") else "title")
    is_titled = titles != ""
    is_shared = titles[is_titled].groupby(ids).nunique() > 1
    if (ids[is_titled] == "").any() or is_shared.any():
        warn(f"{sheet.source}: not every product has its own '{sheet.cells('id').name}', so the products are numbered.")
        return replace(sheet, mapping=sheet.mapping | {"id": []})
    return sheet


def _in_default_store(sheet: Sheet) -> Sheet:
    """Magento repeats a product for each store view, such as a language. The default view has no code."""
    if "storeviewcode" not in map(column_key, sheet.raw.columns) or not sheet.has("id"):
        return sheet
    views = strings(named_column(sheet.raw, "store_view_code", sheet.source)).str.strip()
    first_view = views.groupby(sheet.text("id")).transform("min")
    return replace(sheet, raw=sheet.raw[views == first_view])


def _texts(sheet: Sheet) -> pd.DataFrame:
    """A document without a title is known by its text."""
    nothing = pd.Series("", sheet.raw.index)
    description = plain(_without_escapes(sheet)) if sheet.has("description") else nothing
    title = plain(sheet.text("title")) if sheet.has("title") or not sheet.has("description") else nothing
    if sheet.has("id"):
        ids = sheet.text("id")
        title = _shared_by_variants(title, ids)
        description = _shared_by_variants(description, ids)
    is_untitled = title == ""
    return pd.DataFrame(
        {"title": title.mask(is_untitled, description), "description": description.mask(is_untitled, "")}
    )


def _without_escapes(sheet: Sheet) -> pd.Series:
    r"""WooCommerce writes a line break as `\n`. In other tables that may start a word, as in TeX's `\nabla`."""
    is_of_a_shop = column_key(SHORT_DESCRIPTION) in map(column_key, sheet.raw.columns)
    line_break = re.compile(r"(\\r)?\\n" if is_of_a_shop else r"(\\r)?\\n(?![a-z])")
    return sheet.text("description").str.replace(line_break, " ", regex=True)


def _shared_by_variants(texts: pd.Series, ids: pd.Series) -> pd.Series:
    """Shopify gives a product's texts in its first row, and leaves them empty in the rows of its other variants."""
    is_empty = texts == ""
    first = texts.mask(is_empty).groupby(ids).transform("first").fillna("")
    return texts.mask(is_empty & (ids != ""), first)


def _attributes(sheet: Sheet) -> pd.DataFrame:
    """A column for each attribute. Beside a query, a `category` or `type` may be the query's, so only makers count."""
    if "attributes" in sheet.mapping:
        columns = [named_column(sheet.raw, name, sheet.source) for name in sheet.mapping["attributes"]]
    else:
        pattern = _OF_MAKER if sheet.has("query") else _ATTRIBUTE
        taken = set(map(column_key, sheet.theirs("title") + sheet.theirs("description")))
        keyed = [(column_key(name), cells) for name, cells in sheet.raw.items()]
        columns = [cells for key, cells in keyed if pattern.fullmatch(key) and key not in taken]
    texts = [plain(strings(cells)) for cells in columns]
    values = [text.mask(text.str.fullmatch(_PLACEHOLDER), "") for text in texts]
    return pd.DataFrame(dict(enumerate(values)), sheet.raw.index)


def _gathered(attributes: pd.DataFrame, ids: pd.Series) -> dict[str | int, str]:
    """Each product's distinct values, over all of its variants."""
    values: dict[str | int, list[str]] = {product: [] for product in ids.tolist()}
    for _, cells in attributes.items():
        for product, value in zip(ids.tolist(), cells.tolist(), strict=True):
            values[product].append(value)
    return {product: ", ".join(filter(None, dict.fromkeys(found))) for product, found in values.items()}


def _ids(sheet: Sheet, documents: pd.DataFrame, attributes: pd.DataFrame) -> pd.Series:
    """Without a column of ids, the distinct rows are numbered from 1."""
    if not sheet.has("id"):
        texts = [cells for table in (documents, attributes) for _, cells in table.items()]
        return documents.groupby(texts, sort=False).ngroup() + 1
    cells = sheet.cells("id")
    if pd.api.types.is_integer_dtype(cells) and cells.notna().all():
        return cells.astype("int64")
    return sheet.text("id")


def _without_repeats(documents: pd.DataFrame, attributes: pd.DataFrame, sheet: Sheet) -> pd.DataFrame:
    """Judgments name a product once for each query. In a plain catalog, an id stands for one text."""
    where = f"{sheet.source}, {documents.index.name}"
    lacks_id = documents["id"] == ""
    if lacks_id.any():
        cause = f"{where} {lacks_id.idxmax()}: the id is empty."
        raise LabError(cause, "id_column", "Fill it in, or do without ids: --column id=")
    if sheet.has("query"):
        return documents.drop_duplicates("id")
    distinct = documents.drop_duplicates()
    repeated = distinct[distinct["id"].duplicated(keep=False)]
    if not repeated.empty:
        first = repeated["id"].iloc[0]
        places = repeated.index[repeated["id"] == first]
        raise LabError(
            f"{where}s {places[0]} and {places[1]}: the id '{str(first)[:40]}' is repeated with another text "
            f"({repeated['id'].nunique():,} id(s) are).",
            "id_column",
            "Give each product an id of its own.",
        )
    copies = documents.join(attributes).duplicated().sum()
    if copies and sheet.theirs("id") not in (["handle"], ["url_handle"]):  # Shopify adds a row for each picture
        warn(f"{sheet.source}: {copies:,} repeated row(s) count once.")
    return distinct
