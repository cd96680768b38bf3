"""Choosing the two-tower model's settings on validation data: python benchmarks/two_tower.py [SETTING=VALUE ...]

The settings are those of `two_tower.training.Settings`. Home Depot is scored on the second fifth of its queries, and
learns from the last three; the experiment `search` tests on the first. It needs Home Depot's file (see data/README.md).
"""

import sys
import time
from dataclasses import replace

import numpy as np
import torch
from common import print_machine, print_markdown

import lab
from lab.ctr.logs.studies import home_depot_table
from lab.metrics.retrieval import ndcg
from lab.retrieval.files.catalogs import read_catalog
from lab.retrieval.files.judgments import read_judgments
from lab.retrieval.index import full_texts
from lab.retrieval.learning import Grades, grades_by_query, query_number
from lab.retrieval.lexical.analysis import Analyzer, plain
from lab.retrieval.two_tower.examples import Pairs
from lab.retrieval.two_tower.training import Settings, Trainer
from lab.retrieval.two_tower.vectors import TowerVectors
from lab.retrieval.two_tower.vocabulary import Vocabulary


def mean_ndcg(towers: TowerVectors, grades: Grades) -> float:
    cosines = torch.from_numpy(towers.encode(list(grades)) @ towers.documents.unit_vectors().T)  # [queries, documents]
    first = cosines.topk(10).indices.tolist()
    gains = [own.reindex(rows, fill_value=0).to_numpy() for own, rows in zip(grades.values(), first, strict=True)]
    return float(np.mean([ndcg(found, own.to_numpy(), 10) for found, own in zip(gains, grades.values(), strict=True)]))


def main(settings: Settings) -> None:
    table = home_depot_table(lab.fetch_data("home-depot")[0] / "train.csv.zip")
    documents = read_catalog(table)
    judgments = read_judgments(table, documents)
    fold = judgments.table["query"].map(query_number) % 5
    validation = grades_by_query(replace(judgments, table=judgments.table[fold == 1]))
    pairs = Pairs.of(replace(judgments, table=judgments.table[fold > 1]), len(documents))

    vocabulary = Vocabulary.of(map(plain, full_texts(documents)), Analyzer("en").stem)
    trainer = Trainer(vocabulary, torch.device("cpu"), settings)
    rows = []
    for name, learn in {"the catalog": trainer.learn_catalog, "judgments": lambda: trainer.learn_pairs(pairs)}.items():
        started = time.perf_counter()
        learn()
        rows.append((name, f"{time.perf_counter() - started:.0f} s", f"{mean_ndcg(trainer.vectors(), validation):.4f}"))
    print_markdown(["after", "time", "nDCG@10"], rows)


if __name__ == "__main__":
    print_machine()
    changes = dict(argument.split("=") for argument in sys.argv[1:])
    main(Settings(**{name: type(getattr(Settings, name))(value) for name, value in changes.items()}))
