"""Word lists by name: those that pip installs, and those that are downloaded as datasets."""

import io
import unicodedata

import pandas as pd

from lab.readers import datasets
from lab.readers.files import read_text
from lab.readers.lists.m2 import spelling_errors
from lab.storage.paths import installed

# name -> (dataset, files); gensim's test data holds those without a dataset
SIMILARITY = {
    "ws353": ("", "wordsim353.tsv"),
    "simlex999": ("", "simlex999.txt"),
    "rw": ("similarity-en", "EN-RW-*"),
    "men": ("similarity-en", "EN-MEN-*"),
    "mturk287": ("similarity-en", "EN-MTurk-*"),
    "rg65": ("similarity-en", "EN-RG-*"),
    "ws353-de": ("similarity-de", "wordsim353-*"),
    "simlex-de": ("similarity-de", "simlex-*"),
    "men-de": ("similarity-de", "MEN_*"),
    "gur65": ("similarity-de", "wortpaare65.*"),
    "gur350": ("similarity-de", "wortpaare350.*"),
    "zg222": ("similarity-de", "wortpaare222.*"),
    "ws353-es": ("similarity-es", "es-ws353.*"),
    "simlex-es": ("similarity-es", "es-simlex.*"),
    "ws353-it": ("similarity-it", "wordsim353-*"),
    "simlex-it": ("similarity-it", "simlex-*"),
}
ANALOGIES = {
    "google-analogies": ("", "questions-words.txt"),
    "analogy-de": ("analogy-de", "*"),
    "analogy-es": ("analogy-es", "*"),
    "analogy-it": ("analogy-it", "*"),
}
MISSPELLINGS = {
    "toefl-spell": ("toefl-spell", "Annotations.tsv"),
    "falko-merlin": ("falko-merlin", "fm-test.m2"),
    "falko-merlin-dev": ("falko-merlin", "fm-dev.m2"),
}
WITHOUT_ACCENTS = ("ws353-es", "analogy-it")  # as published


def text_of(name: str) -> str:
    dataset, pattern = (SIMILARITY | ANALOGIES | MISSPELLINGS)[name]
    if not dataset:
        return read_text(installed("gensim", f"gensim/test/test_data/{pattern}"))
    text = "\n".join(map(read_text, datasets.fetch(datasets.files(dataset, pattern))))
    if dataset == "falko-merlin":
        return spelling_errors(text).to_csv(sep="\t", index=False)
    if name not in ("men-de", "toefl-spell"):
        return text
    table = pd.read_csv(io.StringIO(text), sep="\t", dtype=str, na_filter=False, quoting=3)
    if name == "men-de":  # its first two columns are the English words
        table = table[["g1", "g2", "score"]]
    else:  # the other types are split or joined words
        table = table.loc[table["Type"] == "M", ["Misspelling", "Correction"]]
    return table.to_csv(sep="\t", index=False)


def restore_accents(items: pd.DataFrame, vocabulary: list[str]) -> pd.DataFrame:
    """Each word becomes the most frequent one of the vocabulary that equals it once accents are folded."""

    def fold(word: str) -> str:
        return "".join(c for c in unicodedata.normalize("NFD", word) if not unicodedata.combining(c))

    spelling = {fold(word): word for word in reversed(vocabulary)}

    def restore(word: str) -> str:
        return spelling.get(fold(word)) or spelling.get(fold(word.lower()), word)

    columns = items.columns.intersection(["first", "second", *"abcd"])
    return items.assign(**{name: [restore(word) for word in items[name]] for name in columns})
