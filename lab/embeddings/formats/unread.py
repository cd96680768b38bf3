"""Formats that the lab recognizes and does not read. Each is refused by its name, with the way to convert it."""

import re
from pathlib import Path

from lab.errors import LabError
from lab.readers.files import refuse_document

_CONVERT = 'In Python, convert it with lab.export(lab.Vectors(words, matrix), "vectors.parquet")'
_SAFETENSORS = f"{_CONVERT}. For Model2Vec, those are a StaticModel's `tokens` and `embedding`."

# how a file starts -> what it is, and what to do
_MARKS = {
    rb"(?i)\s*<(!doctype html|html)": "a web page, not vectors. If it was downloaded, fetch the raw file instead.",
    rb"version https://git-lfs": "a Git LFS pointer, not vectors. Fetch the file itself with `git lfs pull`.",
    rb"\x80[\x02-\x05](?!\0\0)": "a pickle, which is never opened here. Save it with gensim's save_word2vec_format.",
    rb"\x93NUMPY": f"a NumPy array, which holds no words. {_CONVERT}, where `matrix` is numpy.load of this file.",
    rb'(?s).{4}\0{4}\{\s*"': f"a safetensors file, which holds no words. {_SAFETENSORS}",
    rb"PK\x03\x04": f"an archive, such as NumPy's .npz, a PyTorch checkpoint or a workbook. {_CONVERT}.",
    rb"\x89HDF": f"an HDF5 file. {_CONVERT}.",
    rb"SQLite format 3\0": f"an SQLite database, such as Magnitude's. {_CONVERT}.",
    rb"\xff\xfe|\xfe\xff": "UTF-16 text. Save it as UTF-8.",
}


def refuse_file(path: Path, start: bytes) -> None:
    refuse_document(path, start, "Vectors are a file as word2vec, GloVe or fastText write it.")
    for mark, what in _MARKS.items():
        if re.match(mark, start):
            raise LabError(f"{path} is {what}")


def refuse_folder(path: Path) -> None:
    if not path.is_dir() or (path / "run.json").exists():
        return
    if any(path.glob("*.npy")):
        raise LabError(f"{path} holds NumPy arrays, and is not a run. {_CONVERT}.")
    if (path / "config.json").is_file() and any(path.glob("*.safetensors")):
        raise LabError(f"{path} is a Model2Vec or Hugging Face model, and not a run. {_SAFETENSORS}")
