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
    rows = pd.DataFrame({"query": query, "ad": ad, "weight": _click_weights(log), "session": _sessions(log)})
    rows["position"] = log["position"].to_numpy() if "position" in log else 0
    rows["time"] = log["time"].to_numpy() if "time" in log else 0
    rows["clicked"] = log["clicks"].to_numpy() > 0
    rows = rows.sort_values(["session", "time"], kind="stable")
    rows["search"] = rows.groupby(["session", "time", "query"], sort=False).ngroup()
    rows = rows.sort_values(["search", "position"], kind="stable")
    return _summed(_together(rows)), _summed(_skips(rows))


def _click_weights(log: pd.DataFrame) -> np.ndarray:
    clicks = log["clicks"].to_numpy(dtype=float)
    if "dwell" not in log:
        return clicks
    minutes = log["dwell"].to_numpy().clip(0) / 60
    stay = np.log1p(minutes)
    stay_of_clicks = stay[clicks > 0]
    if not stay_of_clicks.any():
        return clicks
    return clicks * (stay / stay_of_clicks.mean())


def _sessions(log: pd.DataFrame) -> np.ndarray:
    """A number for each row's session, negative where none is named."""
    alone = -1 - np.arange(len(log))
    if "session" not in log:
        return alone
    numbers, _ = pd.factorize(log["session"])
    return np.where(log["session"] != "", numbers, alone)


def _together(rows: pd.DataFrame) -> pd.DataFrame:
    searches = rows.drop_duplicates("search")
    clicks = rows[rows["clicked"]]
    sentences = pd.concat([searches.assign(token=searches["query"], weight=1.0), clicks.assign(token=clicks["ad"])])
    sentences = sentences.sort_values("search", kind="stable")  # each query, then its clicks
    token = sentences["token"].to_numpy()
    weight = sentences["weight"].to_numpy()
    session = sentences["session"].to_numpy()
    near = []
    for offset in range(1, WINDOW + 1):
        same_session = session[:-offset] == session[offset:]
        other_token = token[:-offset] != token[offset:]
        first = np.flatnonzero(same_session & other_token)
        second = first + offset
        weights = weight[first] * weight[second] * (WINDOW + 1 - offset) / WINDOW
        near.append(pd.DataFrame({"first": token[first], "second": token[second], "weight": weights}))
    return pd.concat(near, ignore_index=True)


def _skips(rows: pd.DataFrame) -> pd.DataFrame:
    clicked_position = rows["position"].where(rows["clicked"])
    lowest_click = clicked_position.groupby(rows["search"]).transform("max")
    skipped = rows[~rows["clicked"] & (rows["position"] < lowest_click)]
    return pd.DataFrame({"first": skipped["query"], "second": skipped["ad"], "weight": 1.0})


def _summed(pairs: pd.DataFrame) -> pd.DataFrame:
    return pairs[pairs["weight"] > 0].groupby(TOKENS, as_index=False).sum()
