"""Widgets whose values live in the page's address, so that a link restores the view or says why it cannot."""

from collections.abc import Sequence
from contextvars import ContextVar
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from lab.dashboard import uploads
from lab.dashboard.widgets import plain
from lab.errors import LabError

_MOST_PILLS = 16  # More would push the results off the screen, as the runs of one notebook do.

_notices: ContextVar[DeltaGenerator] = ContextVar("notices")
_kept: ContextVar[dict[str, list[str]]] = ContextVar("kept")  # key -> what was last chosen for the upload that is shown


def begin(page: str, notices: DeltaGenerator) -> None:
    """Call it before a page runs. What its address names in vain is reported in `notices`."""
    _notices.set(notices)
    _kept.set({})
    if st.session_state.get("page") != page:
        st.session_state["page"] = page
        st.session_state["pinned"] = {}  # key -> the default that this visit wrote into the address
        st.session_state["offered"] = {}  # key -> every option that this visit has seen
        st.session_state["showing"] = {}  # some keys -> the upload that their choices are about


def keep_with(upload: Path, *starts: str, resets: Sequence[str] = ()) -> None:
    """The choices whose keys start so are about this upload. They are kept with it, and another upload has its own.

    Another upload also drops the keys in `resets` from the address.
    """
    if st.session_state["showing"].setdefault(starts, upload) != upload:
        st.session_state["showing"][starts] = upload
        for key in [key for key in st.query_params if key.startswith(starts) or key in resets]:
            del st.query_params[key]
    uploads.note(upload, {key: st.query_params.get_all(key) for key in st.query_params if key.startswith(starts)})
    _kept.get().update({key: values for key, values in uploads.notes(upload).items() if key.startswith(starts)})


def _asked_for(key: str, label: str, options: Sequence[str]) -> list[str]:
    """The options that the address names. A default that this visit wrote there is nobody's choice."""
    given = st.query_params.get_all(key)
    offered = st.session_state["offered"].setdefault(key, {""})
    offered.update(options)
    missing = [name for name in given if name not in offered]
    if missing:
        names = ", ".join(f"“{name[:100]}”" for name in missing[:5])
        notice = f"This link names {names} for “{label}”, which is not here. The page shows what is selected below."
        _notices.get().warning(plain(notice))
    if given == st.session_state["pinned"].get(key):
        return []
    return [name for name in given or _kept.get().get(key, []) if name in options]


def _pin(key: str, default: list[str]) -> None:
    """Write a default into the address, since it may be another by the time that the link is opened."""
    pinned = st.session_state["pinned"]
    is_unchosen = st.query_params.get_all(key) in ([], pinned.get(key))
    if is_unchosen and pinned.get(key) != default:  # only once, or the browser could never go back
        pinned[key] = default
        st.query_params[key] = default


def _remember(key: str, resets: Sequence[str] = ()) -> None:
    st.session_state["pinned"].pop(key, None)
    st.query_params[key] = st.session_state[key] or ""
    for other in resets:
        st.query_params.pop(other, None)


def choice(
    label: str,
    options: Sequence[str],
    key: str,
    default: str | None = None,
    widget: Any = None,
    pin: bool = False,
    **more: Any,
) -> str:
    """One of `options`. Set `pin` if the default depends on what has been trained or uploaded."""
    default = default or options[0]
    asked = _asked_for(key, label, options)
    st.session_state[key] = asked[-1] if asked else default
    if pin:
        _pin(key, [default])
    if widget is None:
        more |= {"required": True, "format_func": plain}
    return (widget or st.segmented_control)(label, options, key=key, on_change=_remember, args=(key,), **more)


def choices(label: str, options: Sequence[str], key: str, default: Sequence[str]) -> list[str]:
    """Any of `options`, in their order."""
    asked = _asked_for(key, label, options)
    wants_none = st.query_params.get_all(key) == [""]
    st.session_state[key] = [] if wants_none else asked or list(default)
    _pin(key, list(default))
    look: dict[str, Any] = {"key": key, "on_change": _remember, "args": (key,)}
    if len(options) > _MOST_PILLS:
        chosen = st.multiselect(label, options, **look)
    else:
        chosen = st.pills(label, options, selection_mode="multi", format_func=plain, wrap=True, **look)
    return [name for name in options if name in chosen]


def several(label: str, options: Sequence[str], key: str, **more: Any) -> list[str]:
    """Any of many `options`, or none."""
    st.session_state[key] = _asked_for(key, label, options)
    return st.multiselect(label, options, key=key, on_change=_remember, args=(key,), **more)


def typed(
    label: str, key: str, default: str, most: int, widget: Any = st.text_input, resets: Sequence[str] = (), **more: Any
) -> str:
    """A new text drops the keys in `resets` from the address."""
    st.session_state[key] = st.query_params.get(key, _kept.get().get(key, [default])[-1])[:most]
    return widget(label, max_chars=most, key=key, on_change=_remember, args=(key, resets), **more)


def typed_number(label: str, key: str, **more: Any) -> float | None:
    """None, if the box is empty."""
    text = typed(label, key, "", 12, **more).strip()
    try:
        return float(text) if text else None
    except ValueError:
        raise LabError(f"“{label}” must be a plain number, such as 2 or 1.5.") from None
