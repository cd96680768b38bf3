"""A frozen encoder's vector for each whole text. Encoding is slow, so a text is encoded once and then remembered.

The vectors are kept in `LAB_HOME/encoded`, under checksums of the texts. That folder may be deleted at any time.
"""

import hashlib
import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from functools import cached_property, lru_cache

import numpy as np

from lab.embeddings.pretrained.encoder import Encoder, encoder_identity, find_encoder, prefix_of
from lab.errors import LabError
from lab.runtime.progress import Progress, silent
from lab.storage.paths import home

TEXTS_AT_ONCE = 256  # an interrupted run loses no more than these
TIMED_TEXTS = 128


@lru_cache(maxsize=1)
def _loaded(name: str, identity: str, prefix: str) -> Encoder:
    return Encoder(name, prefix=prefix)


def _key(text: str) -> bytes:
    return hashlib.sha256(text.encode(errors="replace")).digest()[:16]


class Sentences:
    """`name` comes from `find_encoder`. The encoder is loaded only when a text is new."""

    def __init__(self, name: str, prefix: str | None = None) -> None:
        self.name = name
        self.prefix = prefix_of(name) if prefix is None else prefix

    @classmethod
    def again(cls, name: str, identity: str, prefix: str) -> "Sentences":
        """For a saved model, whose weights mean nothing with another encoder or prefix."""
        sentences = cls(find_encoder(name), prefix)
        if sentences.identity != identity:
            raise LabError(f"The encoder in {name} has changed since this model learned from it. Train it again.")
        return sentences

    @cached_property
    def identity(self) -> str:
        return encoder_identity(self.name, self.prefix)

    def afresh(self, texts: Sequence[str]) -> np.ndarray:
        """[texts, dim] unit vectors, with no help from the store."""
        return _loaded(self.name, self.identity, self.prefix).encode_texts(texts)

    def speed(self, texts: Sequence[str]) -> float:
        """Texts a second, on an even sample of these."""
        sample = texts[:: 1 + len(texts) // TIMED_TEXTS]
        self.afresh(sample[:1])  # loading the encoder does not count
        started = time.perf_counter()
        self.afresh(sample)
        return len(sample) / (time.perf_counter() - started)

    def vectors(self, texts: Sequence[str], progress: Progress = silent) -> np.ndarray:
        """[texts, dim] unit vectors."""
        with self._store() as store:
            known = {}
            for text in texts:
                row = store.execute("SELECT vector FROM vectors WHERE key = ?", [_key(text)]).fetchone()
                if row:
                    known[text] = np.frombuffer(row[0], np.float32)
            new = sorted(set(texts) - known.keys(), key=lambda text: (len(text), text))  # so a batch pads little
            for start in range(0, len(new), TEXTS_AT_ONCE):
                progress(start / len(new), f"encoding {len(new):,} new texts")
                batch = new[start : start + TEXTS_AT_ONCE]
                encoded = dict(zip(batch, self.afresh(batch), strict=True))
                rows = [(_key(text), vector.tobytes()) for text, vector in encoded.items()]
                store.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", rows)
                store.commit()
                known |= encoded
        return np.stack([known[text] for text in texts])

    @contextmanager
    def _store(self) -> Iterator[sqlite3.Connection]:
        path = home() / "encoded" / f"{_key(self.identity).hex()}.sqlite"
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with closing(sqlite3.connect(path, timeout=60)) as store:
                store.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB)")
                yield store
        except sqlite3.Error as error:
            raise LabError(f"The encoded texts in {path} cannot be used ({error}). Delete that file.") from error
