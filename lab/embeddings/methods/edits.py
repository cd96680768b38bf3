"""Telling whether a method's code has changed, so that it never gets the run of its earlier self.

The lab's own classes count by the syntax of their files, so a comment or a docstring may change freely. Any other
code could read a file, a variable or the clock. It has no checksum, and trains every time.
"""

import ast
import hashlib
import sys
from pathlib import Path
from typing import Any

_HERE = Path(__file__).parent
_BOOKKEEPING = ("__slotnames__", "__annotations__", "__doc__")  # Python adds the first two when they are first needed

# Stored runs know the unedited methods by these checksums. Without them, every user would have to train again.
_STORED_AS = {
    "b9b321ace95b03b7": "c2a706f1a92609d0",  # skipgram
    "5cd446cf3ffa70c3": "04b8935e32e29cc0",  # subword
    "7dd4fac6e5c2d6e5": "5f96703b4d135366",  # word2vec-pi
    "f69e3dbb95e51f21": "bf897e5983b5ef44",  # moe
    "5ed604bfc897d0b7": "9366d84b757b4761",  # word2vec
    "a0c7513288c61a85": "711f3a8be22c41e9",  # fasttext
}

_syntax: dict[type, str] = {}  # of the file of each of the lab's own methods
_at_import: dict[type, list[Any]] = {}  # the members of those methods and of their parents


def remember(method: type) -> None:
    """Call it when a class is defined: by the time that it trains, its file may hold other code than it runs."""
    file = Path(getattr(sys.modules.get(method.__module__), "__file__", None) or "")
    if file.parent == _HERE:
        _syntax[method] = syntax_of(file.read_text(encoding="utf-8"))
        for parent in method.__mro__:
            _at_import.setdefault(parent, _members(parent))


def any_patched() -> bool:
    """Whether one of the lab's own classes was changed after its import."""
    return not all(map(_is_as_imported, _at_import))


def code_checksum(method: Any) -> str | None:
    """Of an instance, without its settings. It is None for a class of the user's own, and for a patched method."""
    classes = type(method).__mro__
    own_attributes = vars(method).keys() - {"training", *method.options()}
    if own_attributes or not all(map(_is_as_imported, classes)):
        return None
    syntax = "".join(_syntax.get(parent, "") for parent in classes)
    checksum = hashlib.sha256(syntax.encode()).hexdigest()[:16]
    return _STORED_AS.get(checksum, checksum)


def syntax_of(source: str) -> str:
    """The code without its comments, docstrings and layout. Unlike `ast.dump`, it is the same under every Python."""
    return repr(_plain(ast.parse(source)))


def _plain(node: Any) -> Any:
    if isinstance(node, list):
        return [_plain(child) for child in node if not _is_docstring(child)]
    if isinstance(node, ast.AST):
        # Newer Pythons add fields, which stay empty in code that older ones can run.
        fields = {name: _plain(value) for name, value in ast.iter_fields(node) if value not in (None, [])}
        return type(node).__name__, fields
    return node


def _is_docstring(node: Any) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _members(owner: type) -> list[Any]:
    """A function counts by its code, which a notebook's autoreload replaces in place."""
    return [getattr(member, "__code__", member) for name, member in vars(owner).items() if name not in _BOOKKEEPING]


def _is_as_imported(owner: type) -> bool:
    return owner in _at_import and list(map(id, _members(owner))) == list(map(id, _at_import[owner]))
