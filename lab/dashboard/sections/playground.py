"""Type a query and some ads, and see a click model rank and explain them."""

import pandas as pd
import streamlit as st

from lab.ctr.explaining.explanations import as_rows, explain, has_words, reading_notes, replacement_notes, shortened
from lab.ctr.figures.matcher_charts import explanation
from lab.ctr.jobs import sides_read_by
from lab.ctr.logs.click_table import AD_TEXT
from lab.ctr.logs.column_names import SIDES
from lab.ctr.models.base import Trained
from lab.ctr.models.registry import declaration_of
from lab.dashboard.address import choice, typed
from lab.dashboard.frame import waiting
from lab.dashboard.models import click_model_of, saved_runs
from lab.dashboard.widgets import chart, download, pick_row, plain, say_if_stand_in, stop
from lab.plotting.styles import title_of
from lab.storage.runs import CLICK_MODEL, Run
from lab.thesis.demo import example_ads
from lab.thesis.presets import find_preset
from lab.thesis.training.click_models import model_job

MOST_ADS = 50
LONGEST_QUERY = 200
LONGEST_LIST = 10_000  # characters of all the ads, which the page's address must hold
MOST_BARS = 14
VISIBLE_ROWS = 6
ROW_HEIGHT = 28
HEADER_HEIGHT = 37


def show() -> None:
    preset = find_preset()
    runs = {title_of(name): model_job(preset, name).run() for name in example_ads.offered_models(preset)}
    runs |= {name: run for name, run in saved_runs(CLICK_MODEL)[0].items() if "part" not in run.recipe.inputs}
    if not runs:
        waiting("The playground needs a click model on your machine.")

    left, right = st.columns([2, 3])
    with left:
        run = runs[choice("Model", list(runs), "matcher", widget=st.selectbox, pin=True)]
        texts = _typed_texts()
    model = click_model_of(run)
    simulated = run.facts["simulated"]
    rows = as_rows(model, texts, position=1)
    seen, notes = _as_seen_by(run, rows)
    rows["predicted"] = model.predict(seen)
    ranked = rows.sort_values("predicted", ascending=False, kind="stable").rename_axis("ad")
    with left:
        for note in notes + reading_notes(declaration_of(run), model, seen):
            st.caption(plain(note))
        say_if_stand_in(run.recipe)
        download(ranked[["title", "description", "predicted", "query"]], "ranked-ads", simulated)
    with right:
        label = "click rate" + " at the top position" * ("position" in model.columns) + " (simulated)" * simulated
        names = _names(ranked)
        chosen = _choose_ad(names, ranked["predicted"], label)
        _explain(model, seen.loc[[chosen]], names[chosen], simulated)


def _typed_texts() -> pd.DataFrame:
    query = typed("Query", "query", example_ads.QUERY, LONGEST_QUERY, resets=["ad"])
    label = "Ads, one a line: title | description"
    ads = typed(label, "ads", example_ads.ADS, LONGEST_LIST, st.text_area, resets=["ad"], height=170)
    texts = example_ads.typed_texts(query, ads)
    is_worded = [has_words(f"{ad.title} {ad.description}") for ad in texts.itertuples()]
    if not has_words(query) or not any(is_worded):
        stop("Type a query and at least one ad. Each needs a word or a number.")
    if not all(is_worded):
        example = shortened(" ".join(texts.loc[is_worded.index(False), ["title", "description"]]).strip())
        st.warning(plain(f"An ad without a word, such as “{example or '|'}”, is not ranked."))
    texts = texts[is_worded].reset_index(drop=True)
    if len(texts) > MOST_ADS:
        first_left_out = shortened(texts["title"][MOST_ADS])
        st.warning(plain(f"Only {MOST_ADS} of your {len(texts)} ads are ranked: those before “{first_left_out}”."))
    return texts[:MOST_ADS]


def _names(ads: pd.DataFrame) -> pd.Series:
    """Each ad's title. Ads that share one also get their number in the list and their description."""
    titles = ads["title"].where(ads["title"] != "", ads["description"])
    in_full = [
        f"{number + 1}. " + " | ".join(filter(None, texts))
        for number, *texts in ads[["title", "description"]].itertuples()
    ]
    return titles.mask(titles.duplicated(keep=False), in_full)


def _as_seen_by(run: Run, rows: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """Without a side of text that the model's log lacked, and with a sentence that says so."""
    read = sides_read_by(run)
    if len(read) != 1:
        return rows.copy(), []
    (unread,) = set(SIDES) - set(read)
    columns = ["query"] if unread == "query" else AD_TEXT
    note = f"This model learned from a log without {SIDES[unread]}, so it reads none."
    return rows.assign(**dict.fromkeys(columns, "")), [note]


def _choose_ad(names: pd.Series, rates: pd.Series, label: str) -> int:
    """Show the ranking, and return the number of its marked ad: the one in the address, or else the best."""
    chosen = next((ad for ad in names.index if str(ad) == st.query_params.get("ad")), names.index[0])
    pick_row(
        pd.DataFrame({"title": names, "predicted": rates}).reset_index(),
        f"ranked {chosen}",  # a new table for each choice, so that no cell stays selected beside the mark
        lambda found: st.query_params.update(ad=str(found["ad"])),
        marks=["▶" if ad == chosen else "" for ad in names.index],
        column_config={
            "ad": None,
            "predicted": st.column_config.ProgressColumn(label, format="percent", min_value=0, max_value=1, step=0.001),
        },
        height="auto" if len(names) <= VISIBLE_ROWS else HEADER_HEIGHT + round(ROW_HEIGHT * (VISIBLE_ROWS + 0.5)),
    )
    return int(chosen)


def _explain(model: Trained, row: pd.DataFrame, name: str, simulated: bool) -> None:
    effects = explain(model, row)
    notes = ["Blue raises the rate, and red lowers it.", *replacement_notes(effects)]
    if len(effects) > MOST_BARS:
        notes.append(f"These are the {MOST_BARS} strongest of {len(effects)} words.")
    notes.append("Click another ad above to explain that one.")
    strongest = effects["effect"].abs().nlargest(MOST_BARS).index.sort_values()
    shown = effects.loc[strongest]
    shown.attrs = {"simulated": simulated, "ad": name}
    chart(explanation(shown), plain(" ".join(notes)))
