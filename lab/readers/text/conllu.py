"""CoNLL-U: sentences of words with their parts of speech."""

from dataclasses import dataclass

from lab.errors import LabError


@dataclass(frozen=True)
class Sentence:
    words: list[str]
    tags: list[str]


def sentences(text: str, source: str) -> list[Sentence]:
    found = [Sentence([], [])]
    for number, line in enumerate(text.split("\n"), 1):
        cells = line.split("\t")
        if not line.strip():
            found.append(Sentence([], []))
        elif line.startswith("#"):
            continue
        elif len(cells) < 4:
            raise LabError(f"{source}, line {number}: CoNLL-U has tabs between a word's number, form, lemma and tag.")
        elif cells[0].strip().isdigit():  # `1-2` spans two words that follow, and `8.1` is an unspoken one
            found[-1].words.append(cells[1].strip())
            found[-1].tags.append(cells[3].strip().upper())
    return [sentence for sentence in found if sentence.words]
