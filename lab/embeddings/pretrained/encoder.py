"""A pretrained sentence encoder, from the Hugging Face hub or a folder, that encodes each word alone."""

import json
import logging
import os
import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from lab.embeddings.vectors import unit
from lab.errors import LabError, warn
from lab.readers.files import checksum
from lab.runtime.progress import Progress, silent
from lab.storage.paths import PathLike, as_path

PUBLISHER = "sentence-transformers"
DEFAULT_ENCODER = f"{PUBLISHER}/all-MiniLM-L6-v2"
MULTILINGUAL_ENCODER = f"{PUBLISHER}/paraphrase-multilingual-MiniLM-L12-v2"
HUB_PATIENCE = 10  # seconds
_WORD_BATCH = 2048  # tokens
_TEXT_BATCH = 512  # tokens. Texts differ more in length, so a larger batch would be padded more.
_CONFIGS = ("modules.json", "config.json")  # of a sentence encoder, and of a plain transformer
_FEWEST_TOKENS = 5  # besides the special ones, which are all that a tokenizer has without its files
_E5 = re.compile(r"(?<![a-z0-9])e5[-_](small|base|large)(?!.*instruct)")


class EncoderUnavailableError(LabError):
    """The encoder is not on this machine, and the hub did not supply it."""


def find_encoder(given: PathLike) -> str:
    """A folder's full path, or a full name on the hub. The hub is not asked yet."""
    folder = as_path(given)
    text = os.fspath(given)
    if not text.strip():
        raise LabError("The encoder's name is empty. Name a folder, or a model on the Hugging Face hub.")
    if folder.is_file():
        raise LabError(f"The encoder {text} is a file. Name the folder that holds an encoder's config.json.")
    if folder.is_dir():
        if not any((folder / config).is_file() for config in _CONFIGS):
            raise LabError(f"The folder {text} holds no encoder: it has neither {' nor '.join(_CONFIGS)}.")
        return str(folder.resolve())
    is_path = isinstance(given, Path) or folder.is_absolute() or text.startswith(".") or text.count("/") > 1
    if is_path:
        raise LabError(f"The encoder's folder {text} does not exist.")
    return text if "/" in text else f"{PUBLISHER}/{text}"


def prefix_of(name: str) -> str:
    """What goes before each text. The e5 models learned with a prefix, and only their names tell that they did.

    Their authors ask for "query: " wherever vectors serve as features, or texts of one kind are compared.
    """
    model = Path(name)
    if model.parent.name == "snapshots":  # a folder in the hub's cache
        model = model.parents[1]
    return "query: " if _E5.search(model.name.lower()) else ""


def encoder_identity(name: str, prefix: str | None = None) -> str:
    """For a recipe: a folder counts by its files, and a model on the hub by its name. The prefix counts too."""
    prefix = prefix_of(name) if prefix is None else prefix
    folder = Path(name)
    if not folder.is_absolute():
        return prefix + name
    files = [file for file in sorted(folder.rglob("*")) if file.suffix in (".json", ".safetensors", ".txt", ".model")]
    return prefix + checksum(files)


class Encoder:
    """`name` comes from `find_encoder`. No code of the model's own is run, and no pickle is read."""

    def __init__(self, name: str, threads: int | None = None, prefix: str | None = None) -> None:
        """A saved model gives the `prefix` that it learned with."""
        self.name = name
        self.prefix = prefix_of(name) if prefix is None else prefix
        self.threads = threads
        self._model = _loaded(name, "SentenceTransformer")

    def encode(self, words: Sequence[str], progress: Progress = silent) -> np.ndarray:
        """[words, dim]"""
        lengths, unread = self._tokenized(words)
        if len(unread) > 0.01 * len(words):
            warn(
                f"The encoder cannot read some characters of {len(unread):,} words, such as {unread[0]!r}, so their "
                "vectors say little. Choose --language, or an encoder for this script."
            )
        return self._in_batches(words, lengths, _WORD_BATCH, progress)

    def encode_texts(self, texts: Sequence[str]) -> np.ndarray:
        """[texts, dim] a unit vector for each whole text. The encoder cuts one that is too long for it."""
        lengths, _ = self._tokenized(texts)
        return unit(self._in_batches(texts, lengths, _TEXT_BATCH, silent))

    def _in_batches(self, texts: Sequence[str], lengths: np.ndarray, tokens: int, progress: Progress) -> np.ndarray:
        """[texts, dim]. The texts of a batch have about equally many tokens, so little time is spent on padding."""
        order = np.argsort(-lengths, kind="stable")
        done = np.cumsum(lengths[order]) - lengths[order]  # [texts] the tokens before each
        pieces = []
        start = 0
        with threadpool_limits(self.threads), _quiet():
            while start < len(order):
                size = max(1, tokens // int(lengths[order[start]]))
                batch = [self.prefix + texts[row] for row in order[start : start + size]]
                progress(done[start] / lengths.sum(), f"encoding {len(texts):,} words")
                pieces.append(self._model.encode(batch, batch_size=size, show_progress_bar=False))
                start += size
        by_length = np.concatenate(pieces, dtype=np.float32)  # [texts, dim]
        return by_length[np.argsort(order)]

    def _tokenized(self, texts: Sequence[str]) -> tuple[np.ndarray, list[str]]:
        """Each text's number of tokens, and the texts with characters that the encoder cannot read."""
        tokenizer = self._model.tokenizer
        if not callable(tokenizer):  # that of a static model, which pads nothing
            return np.ones(len(texts), dtype=int), []
        with _quiet():
            tokens = tokenizer(list(texts), truncation=True)["input_ids"]
        unread = [text for text, ids in zip(texts, tokens, strict=True) if tokenizer.unk_token_id in ids]
        return np.array([max(1, len(ids)) for ids in tokens]), unread


class CrossEncoder:
    """A model that reads a query and a text together, and scores how well they match."""

    def __init__(self, name: str) -> None:
        self._model = _loaded(name, "CrossEncoder")

    def scores(self, query: str, texts: Sequence[str]) -> np.ndarray:
        """[texts]"""
        with _quiet():
            return np.asarray(self._model.predict([(query, text) for text in texts], show_progress_bar=False))


def _loaded(name: str, kind: str) -> Any:
    """`kind` is a class of sentence-transformers."""
    with _quiet():
        if Path(name).is_absolute():
            return _load(name, kind, offline=True)
        if _was_downloaded(name):
            with suppress(LabError):  # a download that was cut short goes on below
                return _load(name, kind, offline=True)
        _ask_hub(name)
        return _load(name, kind, offline=False)


def _load(name: str, kind: str, offline: bool) -> Any:
    import sentence_transformers
    from transformers.utils.logging import disable_progress_bar

    disable_progress_bar()
    try:
        model = getattr(sentence_transformers, kind)(
            name, device="cpu", local_files_only=offline, model_kwargs={"use_safetensors": True}
        )
        _check_whole(model, Path(name))
    except Exception as error:  # each library below has errors of its own for a damaged or missing file
        refusal = LabError if offline else EncoderUnavailableError
        raise refusal(
            f"The encoder {name} cannot be loaded ({_first_line(error)}). "
            "It must be a sentence encoder with its tokenizer, and with its weights as safetensors."
        ) from error
    return model


def _check_whole(model: Any, folder: Path) -> None:
    """The libraries make up an empty tokenizer and random weights in place of those that they do not find."""
    network = getattr(model[0], "auto_model", None)
    if network is None:  # a static model, which does not load without its files
        return
    if len(model.tokenizer) - len(model.tokenizer.all_special_ids) < _FEWEST_TOKENS:
        raise ValueError("its tokenizer's files are missing")
    if not folder.is_absolute():
        return
    if (folder / "modules.json").is_file():
        folder /= json.loads((folder / "modules.json").read_bytes())[0]["path"]
    _, loading = type(network).from_pretrained(
        folder, config=network.config, use_safetensors=True, output_loading_info=True
    )
    missing = sorted(name for name in loading["missing_keys"] if not name.startswith("pooler."))  # which is not used
    if missing:
        raise ValueError(f"weights such as {missing[0]} are missing or misnamed")


def check_available(name: str) -> None:
    """Refuses an encoder that is neither here nor on the hub, without loading it."""
    if not Path(name).is_absolute() and not _was_downloaded(name):
        _ask_hub(name)


def _was_downloaded(name: str) -> bool:
    from huggingface_hub import try_to_load_from_cache

    cache = os.environ.get("SENTENCE_TRANSFORMERS_HOME")  # where that library downloads to, if it is set
    try:
        return isinstance(try_to_load_from_cache(name, "config.json", cache_dir=cache), str)
    except ValueError:
        raise LabError(f"The encoder {name} is neither a folder nor a name that the hub allows.") from None


def _ask_hub(name: str) -> None:
    """One short request. Without a network, a download would try each of its files again for minutes."""
    from huggingface_hub import get_hf_file_metadata, hf_hub_url
    from huggingface_hub.errors import EntryNotFoundError, HfHubHTTPError

    try:
        get_hf_file_metadata(hf_hub_url(name, "config.json"), timeout=HUB_PATIENCE)
    except EntryNotFoundError:
        return  # the model is there, and loading it will tell whether it needs this file
    except HfHubHTTPError as error:
        raise EncoderUnavailableError(
            f"There is no folder {name}, and the Hugging Face hub gives no model of that name "
            f"(status {error.response.status_code}). Check its spelling, or name a folder that holds an encoder."
        ) from error
    except Exception as error:  # the hub's client has changed its HTTP library, and so its errors, between versions
        raise EncoderUnavailableError(
            f"The encoder {name} is not on this machine, and the Hugging Face hub cannot be reached. "
            "It needs a connection to the internet once."
        ) from error


def _first_line(error: Exception) -> str:
    return str(error).partition("\n")[0].rstrip(".") or type(error).__name__


@contextmanager
def _quiet() -> Iterator[None]:
    """The libraries log advice on tokens, caches and unused weights, none of which concerns our users."""
    before = logging.root.manager.disable
    logging.disable(logging.ERROR)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.disable(before)
