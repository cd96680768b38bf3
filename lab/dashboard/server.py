"""Serving the app: on this machine only, on a free port, with the trainer beside it."""

import os
import socket
import sys
import threading
import time
import webbrowser
from collections.abc import Sequence
from pathlib import Path

from streamlit.web import bootstrap

from lab.checks import check_range
from lab.embeddings.api.querying import as_run
from lab.errors import LabError
from lab.storage.paths import PathLike, bundled
from lab.storage.runs import open_run
from lab.thesis.demo.steps import steps
from lab.thesis.demo.trainer import start_child
from lab.thesis.presets import DEMO_PRESETS, find_preset

HOST = "127.0.0.1"
EXTRA_RUNS = "LAB_APP_RUNS"  # the variable that hands `runs` to the pages
_SETTINGS = {
    "server.address": HOST,
    "server.maxUploadSize": 500,  # MB
    "server.headless": True,
    "server.fileWatcherType": "none",
    "browser.gatherUsageStats": False,
    "client.toolbarMode": "viewer",
    "logger.hideWelcomeMessage": True,
    "logger.level": "warning",
    "theme.light.primaryColor": "#0072B2",
    "theme.dark.primaryColor": "#56B4E9",
}


def open_app(
    *,
    port: int = 8501,
    browser: bool = True,
    preset: str | None = None,
    runs: Sequence[PathLike] = (),
    train: bool = False,
) -> None:
    """Serve the app until interrupted. With `train`, the demo's missing models train meanwhile."""
    check_range("port", port, 1, 65_535, whole=True)
    chosen = find_preset(preset, DEMO_PRESETS)
    os.environ["LAB_PRESET"] = chosen.name
    opened = [as_run(run) if Path(run).is_file() else open_run(run) for run in runs]
    os.environ[EXTRA_RUNS] = os.pathsep.join(str(run.path.resolve()) for run in opened)
    free = free_port(port)
    if free != port:
        print(f"Port {port} is busy, so the app takes {free}.", file=sys.stderr)
    if train and all(step.done() and not step.skipped() for step in steps(chosen)):
        print("Nothing to train: every model is there.", file=sys.stderr)
    elif train:
        start_child(chosen)
    threading.Thread(target=_announce, args=(free, browser), daemon=True).start()
    settings = {name.replace(".", "_"): value for name, value in (_SETTINGS | {"server.port": free}).items()}
    bootstrap.load_config_options(settings)
    bootstrap.run(str(bundled("app.py")), False, [], settings)


def free_port(first: int) -> int:
    for port in range(first, min(first + 100, 65_536)):
        try:
            with socket.create_server((HOST, port)):
                return port
        except OSError:
            continue
    raise LabError(f"No port from {first} on can be used. Choose another with --port.")


def _announce(port: int, browser: bool) -> None:
    while True:
        with socket.socket() as probe:
            if probe.connect_ex((HOST, port)) == 0:
                break
        time.sleep(0.1)
    url = f"http://{HOST}:{port}"
    print(f"Embedding Lab is at {url} (Ctrl-C quits)", flush=True)
    sys.stdout = sys.stderr  # Streamlit prints as it stops, and would not stop if a pipe had closed
    # Without a screen, `webbrowser` would start a text browser in this terminal.
    has_screen = sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")))
    if browser and not (has_screen and webbrowser.open(url)):
        print("No browser could be opened. Open that address in yours.", file=sys.stderr)
