"""What weighting and phrases do for `encode`: python benchmarks/text_vectors.py [--tuning] [MODEL ...]

Each of Home Depot's queries ranks all its product titles by cosine, and is scored by nDCG@10 on people's grades.
`subword` is trained on the titles, with and without phrases, and any MODEL is scored too. `--tuning` tries other
values of `HALF_WEIGHT`, on other queries than are reported. It needs Home Depot's file (see data/README.md).
"""

import argparse
import warnings
from unittest.mock import patch

import numpy as np
import pandas as pd
from common import print_markdown
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer

import lab
from lab.ctr.logs.studies import home_depot_table
from lab.embeddings.benchmarks.scores import Scores
from lab.metrics.retrieval import ndcg
from lab.plotting.numbers import difference
from lab.readers.text.tokens import tokenize
from lab.retrieval.files.catalogs import read_catalog
from lab.retrieval.files.judgments import read_judgments
from lab.retrieval.learning import grades_by_query, query_number

K = 10
BATCH = 200  # queries
PLAIN = "plain mean"


def ndcgs(queries: np.ndarray, titles: np.ndarray, grades: list[pd.Series]) -> np.ndarray:
    """[queries] from the unit vectors of the queries and of the titles."""
    found = []
    for start in range(0, len(grades), BATCH):
        cosines = queries[start : start + BATCH] @ titles.T  # [batch, titles]
        cosines = cosines.toarray() if sparse.issparse(cosines) else cosines
        for row, own in zip(cosines, grades[start:], strict=False):
            best = np.argpartition(-row, K)[:K]
            best = best[np.argsort(-row[best])]
            found.append(ndcg(own.reindex(best, fill_value=0).to_numpy(), own.to_numpy(), K))
    return np.array(found)


def main(models: list[str], tuning: bool) -> None:
    table = home_depot_table(lab.fetch_data("home-depot")[0] / "train.csv.zip")
    documents = read_catalog(table)
    judged = grades_by_query(read_judgments(table, documents))
    queries = [query for query in judged if query_number(query) % 5 == int(tuning)]
    grades = [judged[query] for query in queries]
    titles = documents["title"].tolist()

    runs = {model: model for model in models}
    runs["subword"] = lab.train("subword", titles, threads=1)
    runs["subword, with phrases"] = lab.train("subword", titles, threads=1, phrases=True)
    rows = []
    for name, run in runs.items():
        vectors = lab.load(run)
        found = {PLAIN: [ndcgs(vectors.encode(queries, False), vectors.encode(titles, False), grades)]}
        for half_weight in (1e-2, 3e-3, 1e-3, 1e-4) if tuning else (lab.embeddings.vectors.HALF_WEIGHT,):
            with patch("lab.embeddings.vectors.HALF_WEIGHT", half_weight):
                found[f"weighted, a = {half_weight:g}"] = [
                    ndcgs(vectors.encode(queries), vectors.encode(titles), grades)
                ]
        for row in Scores.of_means(found, np.arange(len(queries))).table(PLAIN).itertuples():
            gain = difference(row.difference, row.difference_low, row.difference_high)
            rows.append((name, row.model, f"{row.value:.3f}", gain))
    tfidf = TfidfVectorizer(analyzer=tokenize, dtype=np.float32).fit(titles)
    by_words = ndcgs(tfidf.transform(queries), tfidf.transform(titles), grades)
    rows.append(("no word vectors", "TF-IDF", f"{by_words.mean():.3f}", ""))
    print(f"{len(queries):,} queries, {len(titles):,} titles\n")
    print_markdown(["model", "a text is", "nDCG@10", "against the plain mean"], rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("models", nargs="*", metavar="MODEL")
    parser.add_argument("--tuning", action="store_true")
    warnings.simplefilter("ignore", lab.LabWarning)
    main(**vars(parser.parse_args()))
