"""The box that takes a file. A file that cannot be opened is not kept, so the last good one stays."""

from collections.abc import Callable
from pathlib import Path

import streamlit as st

from lab.dashboard import uploads
from lab.dashboard.messages import for_page
from lab.dashboard.widgets import row
from lab.errors import LabError
from lab.storage.paths import bundled


def receive(kind: str, about: str, opener: Callable[[Path], object], example: str = "", offer: str = "") -> str | None:
    """The name of the upload that has just come, if one has. A button with the text `offer` uploads the `example`."""
    with row():
        file = st.file_uploader(about, key=f"upload {kind}")
        wants_example = bool(example) and st.button(offer)
    file_id = file.file_id if file else None
    handled_id, refusal = st.session_state.get(f"received {kind}", (None, ""))
    name = None
    if wants_example or file_id != handled_id:
        refusal = ""
        try:
            if wants_example:
                name = _accept(kind, example, (bundled("data") / example).read_bytes(), opener)
            elif file:
                name = _accept(kind, file.name, file.getvalue(), opener)
        except LabError as error:
            refusal = f"{for_page(error)} The file was not kept."
        st.session_state[f"received {kind}"] = file_id, refusal
    if refusal:
        st.error(refusal)
    return name


def _accept(kind: str, name: str, content: bytes, opener: Callable[[Path], object]) -> str:
    path = uploads.keep(kind, name, content)
    uploads.note(path, {uploads.UNREAD: True})
    try:
        opener(path)
    except LabError:
        uploads.forget(path)
        raise
    return uploads.name_of(kind, path)
