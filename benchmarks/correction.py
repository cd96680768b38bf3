"""The retrofit and `lab.correct`, beside edit distance and SymSpell.

    python benchmarks/correction.py [words] [rare] [queries] [rivals] [wayfair] [speed]

Without a name, it runs all parts. `queries` and `rivals` need Home Depot's two files (see data/README.md). The everyday
vectors need the encoder that `lab distill` downloads. Trained vectors are kept under LAB_HOME, and reused.
"""

import argparse
import tempfile
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, partial
from importlib.resources import files

import numpy as np
import pandas as pd
from common import LAB, measure, print_machine, print_markdown
from judged_queries import all_queries, rare_words, tuning_and_test, vocabularies
from rapidfuzz.distance import OSA
from symspellpy import SymSpell, Verbosity

import lab
from lab.embeddings.benchmarks.neighborhoods import rank_by_edit_distance, rank_corrections
from lab.embeddings.benchmarks.scores import Scores
from lab.embeddings.benchmarks.spellcheck import EDIT_DISTANCE, with_spellcheck
from lab.embeddings.corpus.cache import encoded
from lab.embeddings.retrofit.correctors import best_guesses
from lab.embeddings.vectors import Vectors, from_run
from lab.metrics.ranks import reciprocal_rank
from lab.plotting.numbers import difference, with_interval
from lab.readers import datasets
from lab.readers.lists.misspelling_lists import read_misspellings
from lab.readers.text.corpora import find_corpus
from lab.readers.text.tokens import tokenize
from lab.thesis.presets import PRESETS
from lab.thesis.training.word_vectors import model_job

ENGLISH = "wikipedia-en-5m"
SETS = {ENGLISH: ("toefl-spell", "codespell-dev-without-toefl"), "wikipedia-de": ("falko-merlin", "falko-merlin-dev")}
K = 10
WORD_LIMITS = (1, 2, 3, 4)  # of SymSpell's edits
QUERY_LIMITS = (1, 2, 3)
DEVELOPMENT_PAIRS = 1_000
BANDS = (0, 0.2, 0.4, 0.6, 0.8, 1)  # of the stated confidence
OURS, GUESS, NOTHING = "lab.correct", "the best guess", "doing nothing"
# Model-labelled: the ids of Wayfair's queries that hold a misspelling. All others count as right as they were typed.
WAYFAIR_MISSPELLED = (20, 80, 189, 191, 196, 197, 219, 220, 222, 224, 305, 388, 401, 405, 406, 459, 485)
Items = Mapping[str, Sequence[float] | np.ndarray]  # for each model, a number for every item


@cache
def model(name: str, corpus: str) -> Vectors:
    return from_run(model_job(PRESETS["full"], name, corpus, seed=1).run())


def symspell_of(vectors: Vectors, limit: int) -> SymSpell:
    symspell = SymSpell(max_dictionary_edit_distance=limit)
    for word, count in zip(vectors.words, vectors.counts.tolist(), strict=True):
        symspell.create_dictionary_entry(word, count)
    return symspell


def usable_pairs(name: str, vectors: Vectors) -> pd.DataFrame:
    pairs = read_misspellings(name)
    usable = pairs["correction"].isin(vectors.words) & ~pairs["misspelling"].isin(vectors.words)
    return pairs[usable].reset_index(drop=True)


def print_scores(columns: Mapping[str, tuple[Items, pd.Series]], reference: str) -> None:
    """A column has its items' numbers, and their groups, which are resampled whole."""
    cells = {}
    for title, (items, groups) in columns.items():
        scores = Scores.of_means({name: [np.array(own)] for name, own in items.items()}, pd.factorize(groups)[0])
        table = scores.table(reference).set_index("model")
        cells[f"{title} ({scores.items:,})"] = table[["value", "low", "high"]].apply(
            lambda row: with_interval(*row), axis=1
        )
        cells[f"{title}, less {reference}"] = table[["difference", "difference_low", "difference_high"]].apply(
            lambda row: difference(*row), axis=1
        )
    print_markdown(["", *cells], pd.DataFrame(cells).itertuples())


def words() -> None:
    for corpus, (test, development) in SETS.items():
        subword = model("subword", corpus)
        symspell = symspell_of(subword, max(WORD_LIMITS))
        tuning = usable_pairs(development, subword).sample(frac=1, random_state=0)[:DEVELOPMENT_PAIRS]
        on_tuning = symspell_ranks(symspell, tuning, max(WORD_LIMITS))
        edits = np.array([OSA.distance(*pair) for pair in tuning.itertuples(index=False)])
        limit = max(WORD_LIMITS, key=lambda limit: on_tuning[edits <= limit].sum())

        pairs = usable_pairs(test, subword)
        models = {name: model(name, corpus) for name in ("retrofit", "subword")}
        ranks = {name: rank_corrections(vectors, pairs) for name, vectors in models.items()}
        ranks[EDIT_DISTANCE] = rank_by_edit_distance(subword, pairs)
        mrr = {name: reciprocal_rank(own["above"].to_numpy(), own["tied"].to_numpy(), K) for name, own in ranks.items()}
        mrr["SymSpell"] = symspell_ranks(symspell, pairs, limit)

        typed = pairs["misspelling"].tolist()
        found = {name: vectors.lookup(typed) for name, vectors in models.items()}
        found[EDIT_DISTANCE] = with_spellcheck(subword).lookup(typed)
        suggested = [symspell_word(symspell, word, limit) for word in typed]
        found["SymSpell"] = Vectors(subword.words, subword.matrix).lookup(suggested)
        rows = pairs["correction"].map(subword.row).to_numpy()
        wanted = nearest(subword, subword.matrix[rows], rows)
        kept = {name: share_kept(subword, own, rows, wanted) for name, own in found.items()}

        print(f"{test}, with {len(subword.words):,} words of {corpus}. SymSpell allows {limit} edits.\n")
        print_scores(
            {"MRR@10": (mrr, pairs["correction"]), "neighbors kept": (kept, pairs["correction"])}, EDIT_DISTANCE
        )


def symspell_word(symspell: SymSpell, typed: str, limit: int) -> str:
    return symspell.lookup(typed, Verbosity.TOP, limit, include_unknown=True)[0].term


def symspell_ranks(symspell: SymSpell, pairs: pd.DataFrame, limit: int) -> np.ndarray:
    """[pairs] reciprocal ranks. Fewer edits always come first, so it need look no further than the correction is."""
    found = np.zeros(len(pairs))
    for i, (typed, meant) in enumerate(pairs.itertuples(index=False)):
        edits = OSA.distance(typed, meant)
        suggestions = symspell.lookup(typed, Verbosity.ALL, edits) if edits <= limit else []
        first = [suggestion.term for suggestion in suggestions[:K]]
        if meant in first:
            found[i] = 1 / (1 + first.index(meant))
    return found


def nearest(vectors: Vectors, queries: np.ndarray, without: np.ndarray) -> np.ndarray:
    """[queries, K] rows, each query without one row of its own."""
    parts = []
    for batch in vectors.batches(np.arange(len(queries))):
        cosines = vectors.similarities(queries[batch])  # [batch, words]
        cosines[np.arange(len(batch)), without[batch]] = -np.inf
        parts.append(np.argpartition(-cosines, K)[:, :K])
    return np.concatenate(parts)


def share_kept(vectors: Vectors, queries: np.ndarray, corrections: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    near = nearest(vectors, queries, corrections)  # [pairs, K]
    is_kept = (near[:, :, None] == wanted[:, None, :]).any(axis=1)  # [pairs, K]
    return is_kept.mean(axis=1) * queries.any(axis=1)


def rare() -> None:
    """Right words that the everyday vocabulary lacks, beside the typos that a corrector is for."""
    everyday = lab.load(lab.distill())
    symspell = symspell_of(everyday, 2)
    correctors: dict[str, Callable[[list[str]], list[str]]]
    correctors = {OURS: partial(by_lab, everyday), GUESS: partial(by_guess, everyday), NOTHING: list}
    for limit in (1, 2):
        correctors[f"SymSpell, limit {limit}"] = partial(word_by_word, symspell, limit)

    def giving(typed: pd.Series, wanted: pd.Series) -> dict[str, np.ndarray]:
        return {who: np.array(correct(typed.tolist())) == wanted.to_numpy() for who, correct in correctors.items()}

    lists = rare_words(everyday.words)
    columns: dict[str, tuple[Items, pd.Series]] = {}
    for name in ("RW", "WordNet"):
        changed = {who: ~is_kept for who, is_kept in giving(lists[name], lists[name]).items()}
        columns[f"{name} words changed"] = (changed, lists[name])
    pairs = usable_pairs("toefl-spell", everyday)
    is_right = giving(pairs["misspelling"], pairs["correction"])
    print_scores(columns | {"TOEFL-Spell corrected": (is_right, pairs["correction"])}, OURS)


def word_by_word(symspell: SymSpell, limit: int, typed: list[str]) -> list[str]:
    return [symspell_word(symspell, word, limit) for word in typed]


def queries() -> None:
    by_rule = tuning_and_test()
    _, test = all_queries(*by_rule)
    for name, vectors in vocabularies().items():
        print(f"With the {name} vocabulary of {len(vectors.words):,} words.\n")
        table = lab.correct(vectors, test["query"])
        guessed = by_guess(vectors, test["query"].tolist())
        print_query_scores({OURS: table["corrected"].tolist(), GUESS: guessed}, test, by_rule[1], NOTHING)
        print_calibration(table, test["meant"])


def rivals() -> None:
    by_rule = tuning_and_test()
    tuning = by_rule[0]
    _, test = all_queries(*by_rule)

    def by_symspell(symspell: SymSpell) -> list[str]:
        def right_with(limit: int) -> int:
            return are_right(compound(symspell, limit, tuning["query"].tolist()), tuning["meant"]).sum()

        return compound(symspell, max(QUERY_LIMITS, key=right_with), test["query"].tolist())

    by_shipped = by_symspell(shipped_symspell())
    for name, vectors in vocabularies().items():
        print(f"With the {name} vocabulary of {len(vectors.words):,} words.\n")
        found = {
            OURS: by_lab(vectors, test["query"].tolist()),
            "SymSpell, same words": by_symspell(symspell_of(vectors, max(QUERY_LIMITS))),
            "SymSpell, own dictionaries": by_shipped,
        }
        print_query_scores(found, test, by_rule[1], OURS)


def print_query_scores(
    found: Mapping[str, list[str]], test: pd.DataFrame, by_rule: pd.DataFrame, reference: str
) -> None:
    """`found` holds what each corrector makes of the queries of `test`."""
    answers = pd.DataFrame({**found, NOTHING: test["query"].tolist()}, index=test["query"].tolist())

    def scored(some: pd.DataFrame, is_wanted: bool = True) -> tuple[Items, pd.Series]:
        own = answers.loc[some["query"]]
        return {who: are_right(own[who], some["meant"]) == is_wanted for who in own}, some["meant"]

    columns = {
        "right": scored(test),
        "mended, by Google's labels": scored(test[test["is_suggested"]]),
        "right, by the rule": scored(by_rule),
        "mended, by the rule": scored(by_rule[~by_rule["is_clean"]]),
        "spoiled, by the rule": scored(by_rule[by_rule["is_clean"]], is_wanted=False),
    }
    print_scores(columns, reference)


def print_calibration(table: pd.DataFrame, meant: pd.Series) -> None:
    """The stated confidence beside the share that is right, for the changed queries and for the others."""
    table = table.assign(
        is_right=are_right(table["corrected"], meant),
        is_changed=table["corrected"] != table["text"],
        band=pd.cut(table["confidence"], BANDS),
    )
    bands = table.groupby(["is_changed", "band"], observed=True).agg(
        queries=("is_right", "size"), stated=("confidence", "mean"), right=("is_right", "mean")
    )
    print_markdown(["changed", "band", *bands], bands.round(2).reset_index().itertuples(index=False))


def wayfair() -> None:
    """Another shop's queries, on which nothing was fitted."""
    everyday = lab.load(lab.distill())
    table = pd.read_csv(datasets.fetch(datasets.files("wands"))[0], sep="\t")
    is_misspelled = table["query_id"].isin(WAYFAIR_MISSPELLED)
    rows = []
    for who, correct in {OURS: by_lab, GUESS: by_guess}.items():
        is_changed = table["query"] != correct(everyday, table["query"].tolist())
        wrongly = (is_changed & ~is_misspelled).sum()
        rows.append((who, wrongly, (is_changed & is_misspelled).sum(), table["query_id"][is_changed].tolist()))
    header = [
        f"right as typed, changed (of {(~is_misspelled).sum()})",
        f"misspelled, changed (of {is_misspelled.sum()})",
    ]
    print_markdown(["", *header, "ids of the changed"], rows)


def shipped_symspell() -> SymSpell:
    symspell = SymSpell(max_dictionary_edit_distance=max(QUERY_LIMITS))
    folder = files("symspellpy")
    has_words = symspell.load_dictionary(str(folder / "frequency_dictionary_en_82_765.txt"), 0, 1, encoding="utf-8")
    has_pairs = symspell.load_bigram_dictionary(str(folder / "frequency_bigramdictionary_en_243_342.txt"), 0, 2)
    assert has_words and has_pairs
    return symspell


def compound(symspell: SymSpell, limit: int, texts: list[str]) -> list[str]:
    """Told to leave numbers and codes alone, and given the words as the lab cuts them."""
    options = {"ignore_non_words": True, "ignore_term_with_digits": True, "split_by_space": True}
    return [symspell.lookup_compound(" ".join(tokenize(text)), limit, **options)[0].term for text in texts]


def by_lab(vectors: Vectors, texts: list[str]) -> list[str]:
    return lab.correct(vectors, texts)["corrected"].tolist()


def by_guess(vectors: Vectors, texts: list[str]) -> list[str]:
    return [guess.corrected for guess in best_guesses(vectors, texts)]


def are_right(found: Iterable[str], meant: pd.Series) -> np.ndarray:
    """Letter case and punctuation do not count."""
    return np.array([" ".join(tokenize(text)) for text in found]) == meant.to_numpy()


def speed() -> None:
    run = model_job(PRESETS["full"], "subword", ENGLISH, seed=1).run()
    with tempfile.TemporaryDirectory() as home:  # an empty lab, so that nothing is reused
        measured = measure("env", f"LAB_HOME={home}", *LAB, "retrofit", run.path)

    corpus = encoded(find_corpus(ENGLISH), 1)
    size = 100_000
    matrix = np.random.default_rng(0).normal(size=(size, 100))  # the numbers do not change the work
    large = lab.load(lab.retrofit(Vectors(corpus.words[:size], matrix, corpus.counts[:size])))
    typed = usable_pairs("codespell-test", large)["misspelling"].tolist()
    started = time.process_time()
    large.lookup(typed[:1])
    ready = time.process_time()
    large.lookup(typed[1:])
    rate = (len(typed) - 1) / (time.process_time() - ready)
    rows = [
        (f"`lab retrofit` of {run.facts['words']:,} words", f"{measured.cpu_seconds:.1f} CPU s"),
        (f"the first unknown word, with {size:,} words", f"{ready - started:.1f} CPU s"),
        (f"the next {len(typed) - 1:,}", f"{rate:,.0f} a CPU second"),
    ]
    print_markdown(["", "time"], rows)


if __name__ == "__main__":
    PARTS = {part.__name__: part for part in (words, rare, queries, rivals, wayfair, speed)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    chosen = parser.parse_args().parts or list(PARTS)
    if not set(chosen) <= set(PARTS):
        parser.error(f"the parts are {', '.join(PARTS)}")
    print_machine()
    for part in chosen:
        PARTS[part]()
