"""Which words are distilled, and how often each counts as seen."""

import re
from itertools import islice

import pandas as pd

from lab.embeddings.corpus.encoding import encode
from lab.readers.text.corpora import Source
from lab.readers.text.tokens import is_word
from lab.spelling.common_typos import is_common_typo
from lab.spelling.language import ENGLISH, frequencies, spellings

PER = 1e9  # a count says how often a word occurs among so many
_NUMBER_PATTERN = re.compile(r"\d\d")  # wordfreq lists all longer numbers as 00, 000 and so on


def everyday_counts(language: str, words: int) -> pd.Series:
    """The counts of the language's most frequent words, by word. English ones are less their common typos."""
    listed = frequencies(language)
    usable = (word for word in listed if is_word(word) and not _NUMBER_PATTERN.search(word))
    if language == ENGLISH:
        usable = (word for word in usable if not is_common_typo(word))
    counts = ((written, round(listed[word] * PER)) for word in usable for written in spellings(word, language))
    return pd.Series(dict(islice(counts, words)))


def corpus_counts(corpus: Source) -> pd.Series:
    text = encode(corpus.lines(), 1, f"The corpus {corpus.name}", contexts=False)
    return pd.Series(text.counts, index=text.words)


def merged_counts(everyday: pd.Series, own: pd.Series) -> pd.Series:
    """The mean of a word's frequencies in the language and in the corpus, the most frequent first."""
    own_scaled = own / own.sum() * PER
    mean = everyday.add(own_scaled, fill_value=0) / 2
    return mean.round().clip(lower=1).astype("int64").sort_values(ascending=False, kind="stable")
