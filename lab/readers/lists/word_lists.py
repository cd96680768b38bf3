"""Lists of words: similarity ratings, analogy questions, and misspellings with their corrections.

Each reader takes a file, the name of a built-in set, or a DataFrame with the file's columns.
"""

from lab.readers.lists.analogy_lists import read_analogies
from lab.readers.lists.lines import WordList
from lab.readers.lists.misspelling_lists import WITHOUT_TOEFL, read_misspellings
from lab.readers.lists.similarity_lists import read_similarity

__all__ = ["WITHOUT_TOEFL", "WordList", "read_analogies", "read_misspellings", "read_similarity"]
