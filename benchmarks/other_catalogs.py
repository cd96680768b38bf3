"""Does an index do harm on long documents, or on a tiny catalog? python benchmarks/other_catalogs.py

The long documents are Wikipedia articles without their titles and first paragraphs. A query is the start of an
article's first paragraph, and that article is its one relevant document. The tiny catalog is the example's, whose rows
and judgments are made up. Neither index learns from any judgments. It needs the dataset `wikipedia-en`.
"""

import re

import numpy as np
import pandas as pd
from common import print_machine, print_markdown

import lab
from lab.plotting.numbers import difference
from lab.retrieval.evaluation.results import ALL, NDCG, summarize
from lab.retrieval.evaluation.scoring import JudgedQuery, score
from lab.retrieval.files.judgments import read_judgments
from lab.retrieval.learning import grades_by_query
from lab.retrieval.rankers.hits import ANALYZED, BLEND, TWO_TOWER
from lab.storage.paths import bundled

ARTICLES = 1_000  # The first so many showed that the blend needs other weights for long documents. The next are scored.
QUERY_WORDS = 10
DOCUMENT_WORDS = 300


def articles() -> tuple[pd.DataFrame, pd.DataFrame]:
    rows = []
    for file in sorted(lab.fetch_data("wikipedia-en")[0].glob("wiki_*")):
        for text in re.findall(r"<doc [^>]*>(.*?)</doc>", file.read_text(encoding="utf-8"), re.DOTALL):
            _title, first, *rest = [*filter(None, text.splitlines()), "", ""]
            words = " ".join(rest).split()
            if len(words) >= DOCUMENT_WORDS:
                rows.append((" ".join(first.split()[:QUERY_WORDS]), " ".join(words[:DOCUMENT_WORDS])))
    table = pd.DataFrame(rows[ARTICLES : 2 * ARTICLES], columns=["query", "text"]).assign(
        id=np.arange(ARTICLES), relevance=1
    )
    return table[["id", "text"]], table[["query", "id", "relevance"]]


def compared(catalog: pd.DataFrame, judgments: pd.DataFrame) -> list[str]:
    index = lab.load(lab.index_catalog(catalog))
    grades = grades_by_query(read_judgments(judgments, index.index.documents))
    queries = [JudgedQuery(query, own.to_dict(), {"segment": ""}) for query, own in grades.items()]
    scores, _ = score({name: index.rankers()[name] for name in (ANALYZED, TWO_TOWER, BLEND)}, queries)
    summary = summarize(scores, ANALYZED)
    rows = summary[(summary["segment"] == ALL) & (summary["metric"] == NDCG)].itertuples()
    return [f"{row.value:.3f} {difference(row.difference, row.difference_low, row.difference_high)}" for row in rows]


if __name__ == "__main__":
    print_machine()
    example = [pd.read_csv(bundled("data") / name) for name in ("catalog.csv", "judgments.csv")]
    results = [[f"{len(example[0])} products", *compared(*example)], [f"{ARTICLES:,} articles", *compared(*articles())]]
    print_markdown([NDCG, ANALYZED, TWO_TOWER, BLEND], results)
