"""Run the notebooks, save them with their outputs as they are committed, and say how long each took.

    python benchmarks/course.py [NOTEBOOK ...]

It needs Chromium, which draws a PNG beside each figure. The times include the training of any run that LAB_HOME lacks.
"""

import base64
import io
import os
import sys
import time
from pathlib import Path

import nbformat
from common import print_machine, print_markdown
from nbclient import NotebookClient
from PIL import Image

from lab.places import bundled

KERNEL = {"PLOTLY_RENDERER": "plotly_mimetype+png", "TTY_INTERACTIVE": "0"}  # of a progress bar, the last frame only


def shrink(png: str) -> str:
    """In 256 colors, a chart takes a quarter of the bytes."""
    picture = Image.open(io.BytesIO(base64.b64decode(png))).convert("RGB")
    picture.quantize(method=Image.Quantize.MAXCOVERAGE).save(small := io.BytesIO(), "png", optimize=True)
    return base64.b64encode(small.getvalue()).decode()


def refresh(path: Path) -> tuple[str, str, str]:
    notebook, started = nbformat.read(path, as_version=4), time.perf_counter()
    NotebookClient(notebook, record_timing=False, resources={"metadata": {"path": path.parent}}).execute()
    seconds = time.perf_counter() - started
    for data in (output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", [])):
        if "image/png" in data:
            data["image/png"] = shrink(data["image/png"])
    nbformat.write(notebook, path)
    return path.stem, f"{seconds:.0f} s", f"{path.stat().st_size / 1e6:.1f} MB"


if __name__ == "__main__":
    os.environ.update(KERNEL)
    print_machine()
    paths = [Path(name) for name in sys.argv[1:]] or sorted(bundled("notebooks").glob("*.ipynb"))
    print_markdown(["notebook", "time", "size"], map(refresh, paths))
