"""The time of `lab distill` in an empty lab, and the quality of its vectors: python benchmarks/distilling.py

It also times the encoder on whole texts, which are Upworthy's headlines. The encoder is downloaded first, so that the
download is not timed.
"""

import subprocess
import tempfile
import time

from common import LAB, measure, print_machine, print_markdown

from lab.embeddings.pretrained.encoder import DEFAULT_ENCODER, Encoder


def texts_a_second() -> float:
    from lab.thesis.training.headline_models import headlines

    texts = headlines().clear["title"].unique()[:1024].tolist()
    encoder = Encoder(DEFAULT_ENCODER, threads=1)
    encoder.encode_texts(texts[:1])
    started = time.process_time()
    encoder.encode_texts(texts)
    return len(texts) / (time.process_time() - started)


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
    print(f"{texts_a_second():.0f} new headlines a CPU second")
