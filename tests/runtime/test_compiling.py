"""Numba's cache is used while it is whole, and made again when it is not."""

import sys
from importlib import util
from pathlib import Path

import pytest

MODULE = """
from lab.runtime.compiling import compiled

@compiled
def double(x):
    return 2 * x
"""


def comes_from_the_cache(monkeypatch):
    """Import the module afresh, as a new process would."""
    spec = util.spec_from_file_location("doubling", Path("doubling.py").resolve())
    module = util.module_from_spec(spec)
    monkeypatch.setitem(sys.modules, "doubling", module)
    spec.loader.exec_module(module)
    assert module.double(21) == 42
    return bool(module.double.stats.cache_hits)


def cut(data):
    return data[: len(data) // 2]


def flip(data):
    return data[:100] + bytes([data[100] ^ 1]) + data[101:]


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
@pytest.mark.parametrize("harm", [cut, flip])
def test_a_damaged_cache_compiles_again(suffix, harm, monkeypatch):
    monkeypatch.setattr("numba.config.CACHE_DIR", str(Path("cache").resolve()))
    Path("doubling.py").write_text(MODULE)
    assert not comes_from_the_cache(monkeypatch)
    assert comes_from_the_cache(monkeypatch)
    (file,) = Path("cache").rglob(f"*.{suffix}")
    file.write_bytes(harm(file.read_bytes()))
    assert not comes_from_the_cache(monkeypatch)
    assert comes_from_the_cache(monkeypatch)
