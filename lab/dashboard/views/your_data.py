"""From a file on the user's desk to the usual pages."""

from pathlib import Path

import streamlit as st

from lab.dashboard import uploads
from lab.dashboard.address import choice
from lab.dashboard.messages import for_page
from lab.dashboard.sections.own_data import imports, map_upload, saved
from lab.dashboard.sections.own_data.receiving import receive
from lab.dashboard.widgets import confirmed, heading, row
from lab.embeddings.formats.registry import upload_help
from lab.errors import LabError
from lab.readers.files import read_text
from lab.storage.paths import bundled

SAVED_RUNS = "Saved runs"
ABOUT = {
    uploads.CLICKS: (
        "A table of queries, ads and clicks, or a Google Ads or Microsoft Advertising report as downloaded.",
        "search-terms.csv",
    ),
    uploads.CATALOG: ("A table of products or documents, with an id, a title and maybe a description.", "catalog.csv"),
    uploads.CORPUS: ("Text with one sentence or paragraph a line, or a table with a column of text.", "corpus.txt"),
    uploads.VECTOR_FILE: (upload_help(), "vectors.vec"),
    uploads.MISSPELLINGS: ("Lines like `teh,the` or `teh->the`.", "misspellings.csv"),
    uploads.SIMILARITY: ("Lines like `cat,tiger,7.35`.", "similarity.csv"),
    uploads.ANALOGIES: ("Lines like `man woman king queen`.", "analogies.txt"),
}


def show(path: Path) -> None:
    try:
        imports.SHOW[kind](path)
    except LabError as error:
        st.error(for_page(error))
        return
    uploads.note(path, {uploads.UNREAD: False})


heading("Your data", "Uploads stay on this machine, in the lab's own folder.")
kind = choice("What do you have?", [*uploads.KINDS, SAVED_RUNS], "kind", st.session_state.get("last kind"), pin=True)
st.session_state["last kind"] = kind  # to open on it after a visit to another page
if kind == SAVED_RUNS:
    saved.show()
    st.stop()
about, example = ABOUT[kind]
if received := receive(kind, about, imports.OPEN[kind], example, "Use a made-up example"):
    st.query_params["file"] = received
if files := uploads.listed(kind):
    with row():
        name = choice("File", list(files), "file", widget=st.selectbox, pin=True, width=400)
        path = files[name]
        question = f"Delete {name}? A model made from it stays until you remove it under “{SAVED_RUNS}”."
        with st.container(horizontal=True, vertical_alignment="center"):
            map_upload.offer(kind, path)
            if confirmed("Delete this upload", question, str(path)):
                uploads.forget(path)
                st.query_params.from_dict({"kind": kind})
                st.rerun()
    show(path)
else:
    st.caption("The made-up example starts like this. You will see how yours was read before anything runs.")
    st.code("\n".join(read_text(bundled("data") / example).splitlines()[:12]), language=None)
