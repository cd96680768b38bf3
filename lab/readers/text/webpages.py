"""HTML: the text that a browser shows, a line for each paragraph."""

import re
from collections.abc import Iterable
from html.parser import HTMLParser

START = re.compile(
    r"\s*(?:(?:<\?.*?>|<!--.*?-->)\s*)*+<(?:!doctype\s+html|html|head|body|meta|article|div|h1)[\s>]",
    re.DOTALL | re.IGNORECASE,
)
_UNSEEN = {"script", "style", "title", "template", "noscript", "svg"}
_INLINE = set("a abbr b bdi bdo big cite code del dfn em font i ins kbd mark q s samp small span".split())  # noqa: SIM905
_INLINE |= {"strike", "strong", "sub", "sup", "time", "tt", "u", "var", "wbr", "img"}
_BREAK = "\0"


class _Page(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.shown: list[str] = []
        self.unseen = 0  # how many open elements hide their text

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._edge(tag, 1)

    def handle_endtag(self, tag: str) -> None:
        self._edge(tag, -1)

    def handle_data(self, data: str) -> None:
        if not self.unseen:
            self.shown.append(data)

    def _edge(self, tag: str, step: int) -> None:
        if tag in _UNSEEN:
            self.unseen = max(0, self.unseen + step)
        elif tag not in _INLINE:
            self.shown.append(_BREAK)


def lines(pieces: Iterable[str]) -> list[str]:
    page = _Page()
    for piece in pieces:
        page.feed(piece)
    page.close()
    paragraphs = "".join(page.shown).replace("\N{SOFT HYPHEN}", "").split(_BREAK)
    return [" ".join(paragraph.split()) for paragraph in paragraphs if paragraph.strip()]
