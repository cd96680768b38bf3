"""HTML: the text that a browser shows of a page, or of a table's cell that may hold markup."""

import html
import re
from html.entities import html5

import turbohtml

START = re.compile(
    r"\s*(?:(?:<\?.*?>|<!--.*?-->)\s*)*+<(?:!doctype\s+html|html|head|body|meta|article|div|h1)[\s>]",
    re.DOTALL | re.IGNORECASE,
)
_HIDDEN = "script, style, title, template, noscript, svg"
_INLINE = (
    "a, abbr, b, bdi, bdo, big, cite, code, del, dfn, em, font, i, img, ins, kbd, mark, q, s, samp, small, span, "
    "strike, strong, sub, sup, time, tt, u, var, wbr"
)
_BREAK = "\0"
_SELF_CLOSED = re.compile(r"<(script|style|title)\b[^<>]*/>")  # valid in XHTML; in HTML it would hide all that follows
_ENTITY = re.compile(r"&(#\d{1,7};|#[xX][\da-fA-F]{1,6};|\w+;)")
_ANGLE_BRACKET = re.compile(r"<(?:/?(?P<name>[a-zA-Z][\w:-]*+)(?P<attributes>[\s/][^<>]*)?>|(?P<comment>!--))?")
_CLOSING_TAG = re.compile(r"</([\w:-]+)\s*>")
_VALUE = re.compile(r"""^\s+[\w:-]+=|=\s*["']""")  # as in `<img src=a.png>`, and not in `x<y and n = 3, z>0`
_OFTEN_UNCLOSED = {"b", "br", "div", "em", "hr", "i", "li", "ol", "p", "span", "strong", "td", "tr", "u", "ul"}


def paragraphs(page: str) -> list[str]:
    document = turbohtml.parse(_SELF_CLOSED.sub("", page))
    for element in document.select(_HIDDEN):
        element.decompose()
    for block in document.select(f":not({_INLINE})"):
        block.insert(0, turbohtml.Text(_BREAK))
        block.append(turbohtml.Text(_BREAK))
    texts = document.text.replace("\N{SOFT HYPHEN}", "").split(_BREAK)
    return [" ".join(text.split()) for text in texts if text.strip()]


def fragment_text(fragment: str) -> str:
    """A cell's text on one line. Only real tags and entities go, so `<USB-C to HDMI>` and `&notebook` stay."""
    if "<" in fragment:
        fragment = " ".join(paragraphs(_escape_all_but_tags(fragment)))
    return " ".join(without_entities(fragment).split())


def without_entities(text: str) -> str:
    """Exports write `®` as `&#xAE;` or `&reg;`. Only whole entities count, so `pen&notebook` stays."""

    def character(entity: re.Match[str]) -> str:
        return html.unescape(entity[0]) if entity[1].startswith("#") else html5.get(entity[1], entity[0])

    return _ENTITY.sub(character, text)


def _escape_all_but_tags(fragment: str) -> str:
    """A tag is real if it is closed somewhere, gives an attribute a value, or is a bare one such as `<br>`."""
    closed = set(_CLOSING_TAG.findall(fragment.lower()))
    has_comment = "-->" in fragment

    def escape(found: re.Match[str]) -> str:
        name = (found["name"] or "").lower()
        attributes = found["attributes"] or ""
        is_bare = name in _OFTEN_UNCLOSED and not attributes.strip()
        is_tag = name in closed or is_bare or _VALUE.search(attributes) or attributes.endswith("/")
        return found[0] if is_tag or (found["comment"] and has_comment) else found[0].replace("<", "&lt;")

    return _ANGLE_BRACKET.sub(escape, fragment.replace("&", "&amp;"))
