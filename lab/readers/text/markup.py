"""The running text inside a corpus file: plain, HTML, subtitles, Wikipedia's formats, TEI or CoNLL-U."""

import json
import re
from collections.abc import Iterator
from functools import partial
from itertools import chain
from typing import IO, Any
from xml.etree import ElementTree

from lab.errors import LabError
from lab.readers.text import conllu, subtitles, webpages

READ_AT_ONCE = 1 << 22  # characters
WIKIEXTRACTOR_JSON = re.compile(r'\{"id": .*"text": ')
_WIKIEXTRACTOR_TAG = re.compile(r"<doc id=.*>|</doc>")
_XML_ROOT = re.compile(r"\s*(?:<[?!].*?>\s*)*+<(mediawiki|TEI|teiCorpus)\b", re.DOTALL)
_CONLLU_START = re.compile(r"\s*(?:#.*\n)*+1(?:-\d+)?(?:\t[^\t\n]+){9}\n")
_TEI_LINES = {"p", "l", "head", "ab", "item", "cell", "trailer", "label", "speaker", "stage", "div", "quote"}
_HTML_NAME = re.compile(r"\.x?html?(\.(gz|bz2|xz|zip))?$", re.IGNORECASE)
_UNREAD = {  # how a file starts -> what it is; its markup would become words
    "%PDF-": "a PDF",
    "{\\rtf": "an RTF document",
    "<?xml": "XML, but neither TEI nor a MediaWiki dump",
    "[Script Info]": "a file of SubStation subtitles",
}


def text_lines(file: IO[str], source: str) -> Iterator[str]:
    """The format is told by how the text starts. Only TEI, HTML and CoNLL-U are held whole."""
    start = file.read(10_000)
    root, pieces = _XML_ROOT.match(start), chain([start], iter(partial(file.read, READ_AT_ONCE), ""))
    try:
        if root:
            yield from _mediawiki(pieces) if root[1] == "mediawiki" else _tei("".join(pieces))
        elif _CONLLU_START.match(start):
            yield from (" ".join(sentence.words) for sentence in conllu.sentences("".join(pieces), source))
        elif WIKIEXTRACTOR_JSON.match(start):
            yield from (line for page in _lines(pieces) if page for line in json.loads(page)["text"].split("\n"))
        elif webpages.START.match(start) or _HTML_NAME.search(source):
            yield from webpages.paragraphs("".join(pieces))
        elif subtitles.START.match(start):
            yield from subtitles.lines(_lines(pieces))
        else:
            _refuse_other_markup(start, source)
            yield from (line for line in _lines(pieces) if not _WIKIEXTRACTOR_TAG.fullmatch(line))
    except RecursionError as error:
        raise LabError(f"{source} nests its markup too deeply to be read. Save its text as a .txt file.") from error
    except (ElementTree.ParseError, json.JSONDecodeError, KeyError, AttributeError) as error:
        kind = f"{root[1]} XML" if root else "WikiExtractor's JSON"
        raise LabError(f"{source} starts as {kind}, but is cut off or damaged ({error}). Fetch it again.") from error


def _refuse_other_markup(start: str, source: str) -> None:
    for mark, kind in _UNREAD.items():
        if start.lstrip().startswith(mark):
            raise LabError(f"{source} is {kind}, which the lab does not read. Save its text as a .txt file.")


def _lines(pieces: Iterator[str]) -> Iterator[str]:
    """A line longer than a piece, such as all of text8, is cut at spaces."""
    rest = ""
    for piece in pieces:
        *lines, rest = (rest + piece).split("\n")
        yield from lines
        if len(rest) > READ_AT_ONCE:
            line, _, rest = rest.rpartition(" ") if " " in rest else (rest, "", "")
            yield line
    yield rest


def _mediawiki(pieces: Iterator[str]) -> Iterator[str]:
    """The paragraphs of the articles, without redirects and other namespaces."""
    from gensim.corpora.wikicorpus import filter_wiki

    for page in _elements(pieces):
        if page.tag.rpartition("}")[2] == "page":
            markup = page.findtext("{*}revision/{*}text", "")
            redirect = page.find("{*}redirect") is not None or markup.lower().startswith("#redirect")
            if page.findtext("{*}ns", "0") == "0" and not redirect:
                yield from (line for line in filter_wiki(markup).splitlines() if line.strip())
            page.clear()


def _elements(pieces: Iterator[str]) -> Iterator[ElementTree.Element]:
    parser: Any = ElementTree.XMLPullParser()
    for piece in chain([next(pieces).lstrip()], pieces):
        parser.feed(piece)
        yield from (element for _, element in parser.read_events())
    parser.close()
    yield from (element for _, element in parser.read_events())


def _tei(text: str) -> Iterator[str]:
    """The body's paragraphs and verses, without the header and the editors' notes."""

    def pieces(element: ElementTree.Element) -> Iterator[str]:
        name = element.tag.rpartition("}")[2]
        edge = "\0" if name in _TEI_LINES else " " if name == "lb" and element.get("break") != "no" else ""
        if name != "note":
            yield edge + (element.text or "")
            for child in element:
                yield from pieces(child)
            yield edge
        yield element.tail or ""

    for body in ElementTree.fromstring(text.lstrip()).iterfind(".//{*}body"):
        yield from filter(None, (" ".join(line.split()) for line in "".join(pieces(body)).split("\0")))
