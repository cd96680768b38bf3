"""How long each notebook of the course runs.

    python benchmarks/course.py [NUMBER ...]             each in an empty lab, so it trains all that it needs
    python benchmarks/course.py --home DIR [NUMBER ...]  each in a copy of that lab, such as the demo's

No notebook and no lab is changed.
"""

import argparse
import os
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from common import measure, print_machine, print_markdown

NOTEBOOKS = sorted((Path(__file__).parents[1] / "notebooks").glob("0*.ipynb"))


def row(notebook: Path, start: Path | None) -> list[str]:
    with TemporaryDirectory() as folder:
        home = Path(folder) / "home"
        if start:
            shutil.copytree(start, home)
        os.environ["LAB_HOME"] = str(home)
        before = set(home.glob("runs/*"))
        took = measure(sys.executable, "-m", "jupyter", "execute", shutil.copy(notebook, folder))
        trained = set(home.glob("runs/*")) - before
    minutes = [f"{seconds / 60:.1f}" for seconds in (took.seconds, took.cpu_seconds)]
    return [notebook.stem, *minutes, f"{took.gigabytes:.1f}", str(len(trained))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("numbers", nargs="*", type=int, help="by default, all")
    parser.add_argument("--home", type=Path)
    arguments = parser.parse_args()
    chosen = [NOTEBOOKS[number - 1] for number in arguments.numbers] or NOTEBOOKS
    print_machine()
    rows = (row(notebook, arguments.home) for notebook in chosen)
    print_markdown(["Notebook", "Minutes", "CPU minutes", "GB", "Runs trained"], list(rows))


if __name__ == "__main__":
    main()
