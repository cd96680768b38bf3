"""A corpus in which words that belong together are one token, such as `blu_ray`. gensim's `Phrases` finds them.

Two words a and b are a phrase if their normalized pointwise mutual information is above a threshold:

    NPMI = log(P(a b) / (P(a) · P(b))) / -log P(a b)

It is 0 for independent words and 1 for words that never part, whatever the size of the corpus. gensim's default
score has no such scale, and misses the most frequent phrases of a small vocabulary.
"""

from collections.abc import Iterator
from dataclasses import replace

from lab.embeddings.phrases import JOINER, PhraseJoiner
from lab.readers.text.corpora import Source
from lab.readers.text.tokens import GivenWords, tokenize

VERSION = 1  # raised when the same text gives other phrases
THRESHOLD = 0.6
MIN_COUNT = 5  # Any two rare words that meet once would have an NPMI of 1.
MOST_COUNTED = 10_000_000  # words and pairs, which take about 1 GB; beyond that, gensim forgets the rarest


def with_phrases(source: Source, min_count: int) -> Source:
    """Its lines are read twice: to find the phrases, and to join them."""

    def lines() -> Iterator[str]:
        join = PhraseJoiner(find_phrases(source, min_count))
        for words in _sentences(source):
            yield GivenWords(join(words))

    return replace(source, checksum=f"{source.checksum} with phrases {VERSION}", lines=lines)


def find_phrases(source: Source, min_count: int) -> list[str]:
    """The most frequent first. A word such as `of` may stand inside a phrase, and never at its ends."""
    from gensim.models.phrases import ENGLISH_CONNECTOR_WORDS, Phrases

    model = Phrases(
        _sentences(source),
        min_count=max(min_count, MIN_COUNT),
        threshold=THRESHOLD,
        scoring="npmi",
        max_vocab_size=MOST_COUNTED,
        delimiter=JOINER,
        connector_words=ENGLISH_CONNECTOR_WORDS,
    )
    return sorted(model.export_phrases(), key=lambda phrase: -model.vocab[phrase])


def _sentences(source: Source) -> Iterator[list[str]]:
    for line in source.lines():
        yield line.words if isinstance(line, GivenWords) else tokenize(line)
