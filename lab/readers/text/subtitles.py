"""Subtitles in SubRip (`.srt`) or WebVTT (`.vtt`): what is said, a line for each cue."""

import html
import re
from collections.abc import Iterable, Iterator

_TIME = r"(?:\d+:)?\d+:\d+[,.]\d+"
_TIMING = re.compile(rf"\s*{_TIME}\s*-->\s*{_TIME}")
START = re.compile(rf"\s*WEBVTT\b|(?:\s*\d+[ \t]*\n)?{_TIMING.pattern}")
_STYLE = re.compile(r"</?\w[^<>]*>|\{\\[^{}]*\}")  # <i>, <v Anna>, {\an8}


def lines(file_lines: Iterable[str]) -> Iterator[str]:
    """A cue runs from its times to the next empty line. Numbers, headers and notes stand outside the cues."""
    cue: list[str] | None = None
    for line in file_lines:
        if _TIMING.match(line):
            if cue and cue[-1].strip().isdigit():  # this cue's number, with no empty line before it
                cue.pop()
            yield from _said(cue)
            cue = []
        elif not line.strip():
            yield from _said(cue)
            cue = None
        elif cue is not None:
            cue.append(line)
    yield from _said(cue)


def _said(cue: list[str] | None) -> Iterator[str]:
    if cue:
        yield html.unescape(_STYLE.sub("", " ".join(cue)))
