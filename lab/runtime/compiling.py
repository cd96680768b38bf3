"""Compiling a function with numba, once for each installation.

Numba runs what it finds in its cache unchecked, and damaged machine code ends the process. So a checksum lies beside
each function's cached files, and files that do not match it are deleted before numba reads them.
"""

import inspect
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba


def compiled(function: Callable[..., Any]) -> Any:
    """It runs without Python's lock. Numba renews its cache only when the function's own file changes."""
    try:
        dispatcher: Any = numba.njit(function, error_model="numpy", nogil=True, cache=True)
    except RuntimeError:  # neither the installation nor the user's cache folder can be written
        return numba.njit(function, error_model="numpy", nogil=True)
    if dispatcher is not function:  # as it is with NUMBA_DISABLE_JIT
        name = f"{Path(inspect.getfile(function)).stem}.{function.__qualname__}"
        dispatcher.compile = _checking(dispatcher.compile, Path(dispatcher.stats.cache_path), name)
    return dispatcher


def _checking(load_or_compile: Callable[[Any], Any], folder: Path, name: str) -> Callable[[Any], Any]:
    record = folder / f"{name}.checksum"
    pattern = f"{name}-*.nb[ic]"

    def checksums() -> bytes:
        return repr([zlib.crc32(file.read_bytes()) for file in sorted(folder.glob(pattern))]).encode()

    def is_whole() -> bool:
        with suppress(OSError):
            return record.read_bytes() == checksums()
        return False

    def checked(signature: Any) -> Any:
        if not is_whole():
            for file in folder.glob(pattern):
                with suppress(OSError):
                    file.unlink()
        result = load_or_compile(signature)
        if not is_whole():  # numba has saved new code
            with suppress(OSError):
                record.write_bytes(checksums())
        return result

    return checked
