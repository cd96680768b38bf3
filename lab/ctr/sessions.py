"""What Search2Vec learns from: sessions as sentences, in which each query and each clicked ad is one token."""

import numpy as np
import pandas as pd

WINDOW = 3
TOKENS = ["first", "second"]


def session_pairs(log: pd.DataFrame, query: np.ndarray, ad: np.ndarray) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Tokens that occur together, and queries with the ads skipped above a click: `first`, `second`, `weight`.

    `query` and `ad` are each row's tokens. A click weighs log(1 + its dwell in minutes), over the mean of that.
    Where no session is named, a row is a session of its own, which leaves the query-click pairs.
    """
    named = (log["session"] != "").to_numpy() if "session" in log else np.full(len(log), False)
    rows = pd.DataFrame({"query": query, "ad": ad, "weight": log["clicks"].to_numpy(dtype=float)})
    rows["session"] = np.where(named, pd.factorize(log["session"])[0] if named.any() else 0, -1 - np.arange(len(log)))
    rows["position"] = log["position"].to_numpy() if "position" in log else 0
    rows["time"] = log["time"].to_numpy() if "time" in log else 0
    rows["clicked"] = rows["weight"] > 0
    if "dwell" in log and (stay := np.log1p(log["dwell"].to_numpy().clip(0) / 60))[rows["clicked"]].any():
        rows["weight"] *= stay / stay[rows["clicked"]].mean()
    rows = rows.sort_values(["session", "time"], kind="stable")
    rows["search"] = rows.groupby(["session", "time", "query"], sort=False).ngroup()
    rows = rows.sort_values(["search", "position"], kind="stable")

    searches, clicks = rows.drop_duplicates("search"), rows[rows["clicked"]]
    sentences = pd.concat([searches.assign(token=searches["query"], weight=1.0), clicks.assign(token=clicks["ad"])])
    sentences = sentences.sort_values("search", kind="stable")  # each query, then its clicks
    token, weight, session = (sentences[name].to_numpy() for name in ("token", "weight", "session"))
    near = []
    for offset in range(1, WINDOW + 1):
        i = np.flatnonzero((session[:-offset] == session[offset:]) & (token[:-offset] != token[offset:]))
        near.append((token[i], token[i + offset], weight[i] * weight[i + offset] * (WINDOW + 1 - offset) / WINDOW))
    together = pd.DataFrame(dict(zip([*TOKENS, "weight"], map(np.concatenate, zip(*near, strict=True)), strict=True)))

    lowest_click = rows["position"].where(rows["clicked"]).groupby(rows["search"]).transform("max")
    skipped = rows[~rows["clicked"] & (rows["position"] < lowest_click)]
    skips = pd.DataFrame({"first": skipped["query"], "second": skipped["ad"], "weight": 1.0})
    first, second = (pairs[pairs["weight"] > 0].groupby(TOKENS, as_index=False).sum() for pairs in (together, skips))
    return first, second
