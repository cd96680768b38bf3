"""The click model `encoder`, our addition: frozen sentence vectors and n-grams under a linear head."""

from __future__ import annotations

import os
from typing import Any

import pandas as pd
from threadpoolctl import threadpool_limits

from lab.checks import check_choice
from lab.ctr.models.base import ClickModel, Option, Trained, Training
from lab.embeddings.vectors import Vectors
from lab.errors import LabError
from lab.storage.runs import Run

KINDS = ("sentence", "characters", "words", "length")
ENCODER = Option("encoder", "all-MiniLM-L6-v2", "encoder: a hub name or a folder. LAB_ENCODER changes the default.")
FEATURES = Option("features", ",".join(KINDS), "encoder: what its head reads. Without `sentence`, it needs no hub.")


def _default_encoder() -> str:
    return os.environ.get("LAB_ENCODER") or str(ENCODER.default)


class EncoderModel(ClickModel):
    name = "encoder"
    title = "Encoder"
    description = "Our addition: a frozen sentence encoder and n-grams under a linear head."
    version = 1
    color = "#8C6D31"
    marker = "pentagon"
    sides = ()
    reads = ("position", "test")
    options = (ENCODER, FEATURES)

    def fit(self, training: Training) -> tuple[Trained, pd.DataFrame]:

        from lab.ctr.models.encoder.model import train_encoder

        settings = training.settings
        with threadpool_limits(training.resources.threads):
            return train_encoder(training.split, settings["encoder"], settings["features"], training.progress)

    def load(self, run: Run) -> Trained:
        from lab.ctr.models.encoder.model import EncoderHead

        return EncoderHead.load(run)

    def settings(self, given: dict[str, Any]) -> dict[str, Any]:
        from lab.embeddings.pretrained.encoder import encoder_identity, find_encoder

        asked = [kind.strip() for kind in str(given.get(FEATURES.name, FEATURES.default)).split(",")]
        for kind in asked:
            check_choice("--features", kind, KINDS)
        features = [kind for kind in KINDS if kind in asked]
        if "sentence" not in features:
            return {"features": features, "encoder": ""}
        encoder = find_encoder(str(given.get(ENCODER.name, _default_encoder())))
        return {"features": features, "encoder": encoder, "encoder_identity": encoder_identity(encoder)}

    def obstacle(self, log: pd.DataFrame) -> str | None:
        return self._unavailable()

    def surroundings(self) -> dict[str, str]:
        return {"encoder": "unavailable" if self._unavailable() else self.settings({})["encoder_identity"]}

    def _unavailable(self) -> str | None:
        from lab.embeddings.pretrained.encoder import check_available, find_encoder

        try:
            check_available(find_encoder(_default_encoder()))
        except LabError as error:
            reason = str(error).rstrip(".")
            return reason[0].lower() + reason[1:]
        return None

    def note(self, log: pd.DataFrame, options: dict[str, Any], vectors: Vectors | None) -> str | None:
        from lab.ctr.models.encoder.inputs import encoding_cost

        texts, speed = encoding_cost(log, self.settings(options)["encoder"])
        return (
            f"{self.title} (our addition) reads about {speed:,.0f} new texts a second here, so this log's {texts:,} "
            f"cost it {texts / speed:,.0f} seconds, once."
        )
