"""Which engine trains a method. Choosing imports neither torch nor numba."""

from lab.checks import check_choice
from lab.embeddings.methods.declaration import Method
from lab.embeddings.methods.edits import code_checksum
from lab.errors import LabError, warn

# The kernel is a second copy of these classes' equations, so it may stand in for them only while nobody has edited
# them. After a change to a method's code, make the kernel agree, and put the checksum here that the tests ask for.
MIRRORED = {
    "skipgram": "d30dff09ce48e1ee",
    "subword": "9c4554f7426674a2",
    "word2vec-pi": "de4d482737651f94",
    "moe": "0956a67650f973cb",
    "moe-contrastive": "5675a61524065f8e",
}


def choose_engine(method: Method, device: str, wanted: str | None = None) -> str:
    """`gensim`, `compiled` or `torch`: the one that is wanted, or else the fastest that trains this very code."""
    if wanted is not None:
        check_choice("--engine", wanted, ("compiled", "torch"))
    if "gensim" in method.engines:
        if wanted:
            raise LabError(f"gensim trains {method.name}. Leave out --engine, or use skipgram or subword.")
        if device != "cpu":
            raise LabError(f"gensim's {method.name} trains on the CPU only. Leave out --device, or use a torch method.")
        return "gensim"

    is_mirrored = method.name in MIRRORED and code_checksum(method) == MIRRORED[method.name]
    if wanted == "compiled" and device != "cpu":
        raise LabError("The compiled engine trains on the CPU only. Leave out --engine or --device.")
    if wanted == "compiled" and not is_mirrored:
        raise LabError(
            f"The compiled engine knows only the lab's own, unedited methods. Use --engine torch for {method.name}."
        )
    if wanted is None and device == "cpu" and method.name in MIRRORED and not is_mirrored:
        warn(f"The code of {method.name} was edited, so the slower torch engine trains it.")
    return wanted or ("compiled" if is_mirrored and device == "cpu" else "torch")
