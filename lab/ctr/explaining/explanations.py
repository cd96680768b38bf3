"""Why one prediction is what it is: how the model read the texts, and which of their words moved it."""

from collections.abc import Iterable

import pandas as pd
import regex

from lab.ctr.logs.click_table import AD_TEXT, TEXT, ClickTable
from lab.ctr.models.base import ClickModel, Trained
from lab.errors import LabError

_LETTERS = r"[\p{L}\p{M}\p{N}\u200c\u200d]+"
_JOINT = r"['’‘`´&\-‑]|(?<=\d)[.,:/](?=\d)|(?<=\b\p{L})\.(?=\p{L}\b)"  # as in Won't, e-mail, 1,000 and U.S.
_END = r"(?:%|(?<=\.\p{L})\.)"  # as in 25% and U.S.
UNIT_PATTERNS = {  # what matches one word, and one character, as a reader sees them
    "words": regex.compile(rf"[\p{{Sc}}#@]?{_LETTERS}(?:(?:{_JOINT}){_LETTERS})*{_END}?"),
    "characters": regex.compile(r"(?!\s)\X"),
}
LONGEST = 2000  # characters of a query and an ad together
NEUTRAL_WORDS = ("something", "anything")  # the second stands in for the first
MOST_NAMED = 12  # words in one sentence
LONGEST_QUOTE = 60


def has_words(text: str) -> bool:
    return UNIT_PATTERNS["words"].search(text) is not None


def as_rows(model: Trained, texts: pd.DataFrame, position: int) -> pd.DataFrame:
    """Typed texts as rows for the model: at one position, and of no known advertiser or campaign."""
    context = dict.fromkeys(model.columns, "") | {"position": position}
    table = ClickTable(texts, "The typed text", mapping={}, date_format=None)
    return table.texts().assign(**context).reset_index(drop=True)


def explain(model: Trained, row: pd.DataFrame, by: str = "words") -> pd.DataFrame:
    """One row a piece of the texts: the `predicted` click rate, that `without` the piece, and the `effect`.

    No model learns from an empty query or an empty ad. So the only piece of either is not taken away, but
    `replaced_by` a neutral word.
    """
    texts = row[TEXT].iloc[0]
    if texts.str.len().sum() > LONGEST:
        raise LabError(f"The query and the ad have more than {LONGEST:,} characters, the limit for an explanation.")
    pieces = [(name, match) for name, text in texts.items() for match in UNIT_PATTERNS[by].finditer(text)]
    if not pieces:
        raise LabError(f"The query and the ad hold no {by} to explain.")
    in_query = sum(name == "query" for name, _ in pieces)
    in_ad = len(pieces) - in_query

    variants = row.iloc[[0] * (1 + len(pieces))].reset_index(drop=True)
    described = []
    for i, (name, match) in enumerate(pieces, 1):
        is_alone = (in_query if name == "query" else in_ad) == 1
        stand_in = _neutral_word(match[0]) if is_alone else ""
        rest = match.string[: match.start()] + stand_in + match.string[match.end() :]
        variants.loc[i, name] = " ".join(rest.split())
        described.append((name, match.start(), match[0], stand_in))
    predicted, *without = model.predict(variants)
    table = pd.DataFrame(described, columns=["field", "start", "piece", "replaced_by"])
    return table.assign(predicted=predicted, without=without, effect=predicted - pd.Series(without))


def _neutral_word(piece: str) -> str:
    return next(word for word in NEUTRAL_WORDS if word != piece.lower())


def replacement_notes(effects: pd.DataFrame) -> list[str]:
    replaced = effects[effects["replaced_by"] != ""]
    return [
        f"“{row.piece}” is the whole {'query' if row.field == 'query' else 'ad'}, "
        f"so it is compared with “{row.replaced_by}”."
        for row in replaced.itertuples()
    ]


def reading_notes(declared: ClickModel, model: Trained, rows: pd.DataFrame) -> list[str]:
    """Sentences on what the model corrected, never learned and cut. The `rows` are one query's ads."""
    if not declared.reads_text:
        return [f"{declared.title} reads no text, so the words change nothing."]
    query = declared.reading(model, rows["query"].iloc[0], is_query=True)
    ad_texts = [" ".join(parts) for parts in rows[AD_TEXT].itertuples(index=False)]
    ads = [declared.reading(model, text, is_query=False) for text in ad_texts]
    unknown = _listed(word for reading in (query, *ads) for word in reading.unknown)
    borrowed = _listed(word for reading in (query, *ads) for word in reading.borrowed)

    notes = []
    if query.corrected:
        notes.append(f"The query is read as “{query.corrected}”.")
    if query.cut:
        notes.append(f"Cut from the query: “{shortened(query.cut)}”.")
    if unknown:
        notes.append(f"Never learned: {unknown}.")
    if borrowed:
        notes.append(f"Known from word vectors, but hardly from clicks: {borrowed}.")
    cuts = [(title, ad.cut) for title, ad in zip(rows["title"], ads, strict=True) if ad.cut]
    if cuts:
        named = "; ".join(f"“{shortened(cut)}” from “{shortened(title)}”" for title, cut in cuts[:2])
        others = f"; and the end of {len(cuts) - 2} more" if len(cuts) > 2 else ""
        notes.append(f"Cut from the {'ads' if len(rows) > 1 else 'ad'}: {named}{others}.")
    return notes


def _listed(words: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(words))
    others = len(distinct) - MOST_NAMED
    return ", ".join(distinct[:MOST_NAMED]) + (f" and {others} more" if others > 0 else "")


def shortened(text: str, longest: int = LONGEST_QUOTE) -> str:
    return text if len(text) <= longest else f"{text[: longest - 1].rstrip()}…"
