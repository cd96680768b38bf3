"""How long `lab map` takes on product names, anew and again, and how many neighbors its picture keeps.

    python benchmarks/maps.py MODEL [POINTS ...]

The names are Home Depot's. Each time is that of the whole command, which writes the HTML page.
"""

import argparse
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from common import LAB, measure, print_machine, print_markdown

# In a process of its own, since a measured one starts at its parent's size.
_PREPARE = """
import sys, lab
from lab.ctr.logs.studies import home_depot_table
from lab.readers import datasets
(file,) = datasets.fetch(datasets.files("home-depot"))
home_depot_table(file)[["product_title"]].drop_duplicates().to_parquet(sys.argv[2], index=False)
print(lab.load(sys.argv[1]).path or sys.argv[1])
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("model")
    parser.add_argument("points", type=int, nargs="*", default=[10_000, 50_000])
    arguments = parser.parse_args()
    print_machine()
    rows = []
    with TemporaryDirectory() as folder:
        names, page = Path(folder) / "names.parquet", Path(folder) / "map.html"
        model = subprocess.check_output([sys.executable, "-c", _PREPARE, arguments.model, names], text=True).strip()
        os.environ["LAB_HOME"] = folder  # which holds no map yet
        for points in arguments.points:
            command = (*LAB, "map", model, "--texts", names, "--limit", points, "--out", page)
            first, again = measure(*command), measure(*command)
            kept = next(line.split()[3] for _, line in first.lines if line.startswith("The picture keeps"))
            times = [f"{run.seconds:.0f} s ({run.cpu_seconds:.0f} CPU)" for run in (first, again)]
            sizes = [f"{first.gigabytes:.1f} GB", f"{page.stat().st_size / 1e6:.1f} MB"]
            rows.append((f"{points:,}", *times, *sizes, kept))
    print_markdown(["points", "anew", "again", "memory", "page", "neighbors kept"], rows)


if __name__ == "__main__":
    main()
