"""XML: a shop's product feed, as Google Merchant Center takes it in RSS or Atom."""

from pathlib import Path
from xml.etree.ElementTree import Element, ParseError

import pandas as pd
from defusedxml import DefusedXmlException, ElementTree

from lab.errors import LabError
from lab.readers.files import read_text

_GOOGLE = "{http://base.google.com/ns/1.0}"
_ATOM_NAMES = {"summary": "description", "content": "description"}


def is_xml(path: Path) -> bool:
    return any(suffix.lower() in (".xml", ".rss", ".atom") for suffix in path.suffixes[-2:])


def read_xml(path: Path) -> Element:
    try:
        root: Element = ElementTree.fromstring(read_text(path).lstrip())
    except ParseError as error:
        raise LabError(f"{path} is cut off or not XML ({error}). Export it again.") from error
    except DefusedXmlException as error:
        raise LabError(f"{path} defines XML entities, which the lab does not expand. Write them out.") from error
    return root


def read_feed(path: Path) -> pd.DataFrame:
    """A row for each product, and a column for each of its fields."""
    root = read_xml(path)
    items = root.findall(".//{*}item") or root.findall(".//{*}entry")
    if not items:
        raise LabError(f"{path} is no product feed: it has no <item> or <entry>. Export the catalog as CSV.")
    # Where Atom and Google both have a field, such as `id`, Google's is the product's.
    rows = [_fields(item, of_google=False) | _fields(item, of_google=True) for item in items]
    return pd.DataFrame(rows, pd.RangeIndex(1, len(rows) + 1, name="item"), dtype=str).fillna("")


def _fields(item: Element, of_google: bool) -> dict[str, str]:
    """A field that repeats, as `product_type` may, has its texts joined."""
    fields: dict[str, str] = {}
    for field in item:
        if field.tag.startswith(_GOOGLE) == of_google:
            name = field.tag.rpartition("}")[2]
            name = _ATOM_NAMES.get(name, name)
            fields[name] = " ".join([fields.get(name, ""), *field.itertext()]).strip()
    return fields
