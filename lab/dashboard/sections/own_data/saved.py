"""What the lab keeps and the space that it takes. The user names or removes an entry of their own."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from pathlib import Path

import pandas as pd
import streamlit as st

from lab.dashboard import catalogs, names, tasks, uploads
from lab.dashboard.address import choice
from lab.dashboard.models import demo_names, own_runs
from lab.dashboard.results import OWN, REFERENCE
from lab.dashboard.widgets import confirmed, plain, row
from lab.embeddings.pretrained import distilling
from lab.embeddings.pretrained.everyday import VARIATION
from lab.storage import runs
from lab.storage.listing import CACHES, clear_caches, remove_run, size_of
from lab.storage.paths import home
from lab.storage.runs import CLICK_MODEL, COMPARISON, SEARCH_COMPARISON, SEARCH_INDEX, VECTORS, Run
from lab.thesis.training.word_vectors import MODELS

LONGEST_NAME = 40
_CONTENTS = {
    VECTORS: "word vectors",
    CLICK_MODEL: "click model",
    COMPARISON: "comparison of click models",
    SEARCH_INDEX: "search index",
    SEARCH_COMPARISON: "comparison of rankers",
}


@dataclass
class Entry:
    """What is removed together. The first run bears the name."""

    runs: list[Run]
    files: list[Path] = field(default_factory=list)  # the uploads that a run is a copy of

    @property
    def size(self) -> int:
        return sum(run.size for run in self.runs) + sum(map(size_of, self.files))


def show() -> None:
    readable = runs.list_all(lambda _: None)
    entries = _entries(readable)
    whole = {run.path for run in readable}
    damaged = {path.name: path for path in runs.folders() if path not in whole}
    if entries or damaged:
        _name_or_remove(entries, damaged)
    else:
        st.info("You have no runs of your own yet. What you train, index, compare or upload as vectors is listed here.")
    if entries:
        st.dataframe(_table(entries), hide_index=True, row_height=28)
        st.caption("A name holds in the app. Commands and notebooks know a run by its folder, which `lab runs` lists.")
    _space(entries, readable)


def _entries(readable: list[Run]) -> dict[str, Entry]:
    """The newest first."""
    own = own_runs([run for run in readable if "part" not in run.recipe.inputs])  # not on the demo's simulated log
    entries = {
        name: Entry([run], uploads.sources_of(run))
        for name, run in own.items()
        if run.recipe.kind not in catalogs.KINDS
    }
    taken = [*entries, *demo_names().values()]
    entries |= {name: Entry(list(catalog.runs)) for name, catalog in catalogs.by_name(own.values(), taken).items()}
    for part in _by_products(readable):
        owners = [entry for entry in entries.values() if any(_was_made_by(part, run) for run in entry.runs)]
        if owners:
            owners[0].runs.append(part)
    return dict(sorted(entries.items(), key=lambda item: item[1].runs[0].created, reverse=True))


def _by_products(readable: list[Run]) -> list[Run]:
    """An index or a click model first saves word vectors for its own texts. It keeps a copy, so these are a cache."""
    return [run for run in readable if VARIATION in run.facts and run.recipe.method == distilling.METHOD]


def _was_made_by(part: Run, maker: Run) -> bool:
    """Whether `part` was saved while `maker`, which is of the same file, was being built."""
    end = datetime.fromisoformat(maker.created)
    start = end - timedelta(seconds=maker.seconds)
    is_of_same_file = part.recipe.name.split("-")[0] == maker.recipe.name.split("-")[0]
    return is_of_same_file and start <= datetime.fromisoformat(part.created) < end


def _name_or_remove(entries: dict[str, Entry], damaged: dict[str, Path]) -> None:
    labels = {entry.runs[0].path.name: name for name, entry in entries.items()}
    labels |= {folder: f"{folder} (unreadable)" for folder in damaged}
    with row():
        folder = choice("Run", list(labels), "run", widget=st.selectbox, format_func=labels.get, width=330)
        name = labels[folder]
        entry = entries.get(name, Entry([]))
        if entry.runs:
            _rename(entry, name, taken=[other for other in entries if other != name])
    size = entry.size if entry.runs else size_of(damaged[folder])
    question = f"Remove “{name}”{' and its upload' * bool(entry.files)} for good? That frees {_megabytes(size)}."
    if not confirmed("Remove this run", question, folder):
        return
    for file in entry.files:
        uploads.forget(file)
    for path in [run.path for run in entry.runs] or [damaged[folder]]:
        remove_run(path)
    for run in entry.runs:
        names.forget(run)
    st.query_params.pop("run", None)
    st.rerun()


def _rename(entry: Entry, old: str, taken: list[str]) -> None:
    first, *others = entry.runs
    name = st.text_input("Name", old[:LONGEST_NAME], LONGEST_NAME, key=f"name {first.id}", width=260).strip()
    if not st.button("Rename"):
        return
    if not name:
        st.warning("Type a name first.")
    elif name in (*taken, *MODELS, *demo_names().values(), OWN, REFERENCE):
        st.warning(plain(f"The name “{name}” is taken."))
    else:
        names.give(first, name)
        for run in others:
            names.forget(run)
        st.rerun()


def _table(entries: dict[str, Entry]) -> pd.DataFrame:
    rows = []
    for name, entry in entries.items():
        contents = [_CONTENTS[run.recipe.kind] for run in entry.runs] + ["upload"] * len(entry.files)
        made = datetime.fromisoformat(entry.runs[0].created).astimezone()
        rows.append((name, ", ".join(dict.fromkeys(contents)), f"{made:%Y-%m-%d %H:%M}", entry.size / 1e6))
    return pd.DataFrame(rows, columns=["name", "holds", "made", "MB"]).round(1)


def _space(entries: dict[str, Entry], readable: list[Run]) -> None:
    """The parts add up to the whole folder."""
    listed = [run for entry in entries.values() for run in entry.runs]
    left_over = [run for run in _by_products(readable) if run not in listed]
    listed_files = [file for entry in entries.values() for file in entry.files]
    sizes = {
        "your runs": sum(entry.size for entry in entries.values()),
        "other uploads": size_of(home() / "uploads") - sum(map(size_of, listed_files)),
        "caches": sum(size_of(home() / name) for name in CACHES) + sum(run.size for run in left_over),
        "downloaded datasets": size_of(home() / "data"),
    }
    total = size_of(home())
    sizes["the demo and the experiments"] = total - sum(sizes.values())
    parts = ", ".join(f"{_megabytes(size)} for {part}" for part, size in sizes.items() if size >= 50_000)
    st.markdown(plain(f"The lab's folder takes {_megabytes(total)}" + (f": {parts}." if parts else ".")))
    question = "Clear the caches? They hold corpora, vector files and texts as numbers, and are made again when needed."
    if sizes["caches"] and not tasks.channel.is_busy() and confirmed("Clear the caches", question, "caches"):
        clear_caches()
        for run in left_over:
            remove_run(run.path)
        st.rerun()


def _megabytes(size: int) -> str:
    return f"{size / 1e6:,.1f} MB"
