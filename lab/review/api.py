"""The account review."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Literal

import numpy as np

from lab.checks import check_range
from lab.ctr.api.logs import check_outputs, log_name
from lab.ctr.logs.click_table import ColumnMap, Table, open_table
from lab.embeddings.api.querying import Model, load_vectors
from lab.embeddings.pretrained.distilling import more_vectors
from lab.embeddings.pretrained.encoder import EncoderUnavailableError
from lab.embeddings.pretrained.everyday import everyday_run
from lab.embeddings.vectors import Vectors, from_run
from lab.errors import LabError, warn
from lab.readers.tables.writing import WRITABLE, write_table
from lab.review.account import read_account
from lab.review.baselines import Goal
from lab.review.output import editor, page, workbook
from lab.review.review import Review, review_account
from lab.review.words.concepts import Encode
from lab.storage.outputs import check_output_file, replacing
from lab.storage.paths import PathLike, as_path

_PAGES = (".html", ".htm")
WITHOUT_VECTORS = "Made without the everyday vectors, so its themes know no synonyms"


def review_ctr_terms(
    log: Table,
    out: PathLike | None = None,
    *,
    min_impressions: int = 20,
    target_cpa: float | None = None,
    target_roas: float | None = None,
    upload: PathLike | None = None,
    vectors: Model | Literal[False] | None = None,
    columns: ColumnMap | None = None,
    date_format: str | None = None,
) -> Review:
    """Review an account's search terms: `.negatives`, `.candidates`, `.themes`, `.words` and the other `.tables`.

    With cost and conversions, all is judged against the account's cost per conversion, or against `target_cpa`.
    With their value too, it is judged against the account's return on spend, or against `target_roas`, such as 4.
    Without them, it is judged by clicks. `vectors` make the themes: the everyday ones by default, or with False none.
    `out` is a workbook (.xlsx), a web page (.html), or in another table format the words and variants alone.
    `upload` is a .csv file for Google Ads Editor, with the recommended negatives and keywords.
    """
    check_range("min_impressions", min_impressions, 1, 10**12, whole=True)
    if target_cpa is not None:
        check_range("target_cpa", target_cpa, 0.01, 10**9)
    if target_roas is not None:
        check_range("target_roas", target_roas, 0.001, 10**4)
        if target_cpa is not None:
            raise LabError("Give --target-cpa or --target-roas, not both.")
    if upload is not None:
        _check_upload(as_path(upload), out, log)
    if out is not None:
        _check_out(as_path(out), log)
    table = open_table(log, columns, date_format)
    account = read_account(table)
    if target_cpa is not None and not account.has_money:
        raise LabError(f"--target-cpa needs a cost and conversions, and {table.source} lacks one of them.")
    if target_roas is not None and not account.has_value:
        raise LabError(
            f"--target-roas needs a cost, conversions and their value, and {table.source} lacks one of them."
        )
    by_value = target_cpa is None and (account.values_differ or target_roas is not None)
    goal = Goal(by_value, target_roas or target_cpa)

    word_vectors, encode = _chosen_vectors(vectors)
    if vectors is None and word_vectors is None:
        account = replace(account, heading=[*account.heading, WITHOUT_VECTORS])
    review = review_account(account, log_name(log), word_vectors, encode, min_impressions, goal)
    if vectors is None and review.language != "en":
        warn(
            f"{table.source} is mostly not in English, which is all that the everyday vectors know.",
            "vectors",
            f"For better themes, run `lab distill --language {review.language}`, and name its run with --vectors.",
        )
    if out is not None:
        _write(review, as_path(out))
    if upload is not None:
        for caveat in editor.caveats(review):
            warn(caveat)
        with replacing(as_path(upload)) as draft:
            draft.write_bytes(editor.render(review.placements[review.placements["recommended"]]))
    return review


def _chosen_vectors(given: Model | Literal[False] | None) -> tuple[Vectors | None, Encode | None]:
    """Only the everyday ones have an encoder, which gives vectors to the log's other words."""
    if given is not None:
        return None if given is False else load_vectors(given), None
    run = everyday_run()
    if run is None:
        return None, None
    vectors = from_run(run)

    def encode(words: list[str]) -> np.ndarray:
        try:
            return more_vectors(run, words)
        except EncoderUnavailableError as error:
            warn(f"{error} Until then, {len(words):,} rare word(s) have no vector, and join no synonyms.")
            return np.zeros((len(words), vectors.matrix.shape[1]))

    return vectors, encode


def _check_out(path: Path, log: Table) -> None:
    if path.suffix.lower() in _PAGES:
        check_output_file(path)
        if isinstance(log, str | os.PathLike) and as_path(log).resolve() == path.resolve():
            raise LabError(f"{path} is named twice, and writing would replace it. Choose another name.")
    elif path.name.lower().endswith(WRITABLE) or path.is_dir():
        check_outputs([path], log)
    else:
        raise LabError(f"The name {path} must end in one of .html, {', '.join(WRITABLE)}, which chooses the format.")


def _check_upload(path: Path, out: PathLike | None, log: Table) -> None:
    if path.suffix.lower() != ".csv":
        raise LabError(f"Google Ads Editor reads CSV, so the name {path} must end in .csv.")
    is_table = out is not None and as_path(out).suffix.lower() == ".csv"
    check_outputs([path, out if is_table else None], log)


def _write(review: Review, path: Path) -> None:
    suffix = path.suffix.lower()
    if suffix not in (*_PAGES, ".xlsx"):
        write_table(workbook.flat_table(review), path)
        return
    content = workbook.render(review) if suffix == ".xlsx" else page.render(review).encode("utf-8")
    with replacing(path) as draft:
        draft.write_bytes(content)
