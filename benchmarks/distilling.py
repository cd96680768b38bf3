"""The time of `lab distill` in an empty lab, and the quality of its vectors: python benchmarks/distilling.py

The encoder is downloaded first, so that the download is not timed.
"""

import subprocess
import tempfile

from common import LAB, measure, print_machine, print_markdown

from lab.embeddings.pretrained.encoder import DEFAULT_ENCODER

if __name__ == "__main__":
    from huggingface_hub import try_to_load_from_cache

    print_machine()
    with tempfile.TemporaryDirectory() as home:
        lab = ("env", f"LAB_HOME={home}", *LAB)
        if not try_to_load_from_cache(DEFAULT_ENCODER, "model.safetensors"):
            measure(*lab, "distill", "--words", 10)
        measured = measure(*lab, "distill", "--threads", 1, "--out", f"{home}/run")
        row = ("`lab distill`", f"{measured.cpu_seconds:.0f} CPU s", f"{measured.gigabytes:.2f} GB")
        print_markdown(["", "time", "memory"], [row])
        sets = [argument for name in ("ws353", "men", "rw") for argument in ("--similarity", name)]
        subprocess.run([*lab, "evaluate", f"{home}/run", *sets], check=True)
