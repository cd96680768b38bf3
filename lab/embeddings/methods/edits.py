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
    return hashlib.sha256(syntax.encode()).hexdigest()[:16]


def syntax_of(source: str) -> str:
    """The code without its comments, docstrings and layout."""
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
            node.body = [statement for statement in node.body if not _is_docstring(statement)]
    return ast.unparse(tree)


def _is_docstring(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)


def _members(owner: type) -> list[Any]:
    """A function counts by its code, which a notebook's autoreload replaces in place."""
    return [getattr(member, "__code__", member) for name, member in vars(owner).items() if name not in _BOOKKEEPING]


def _is_as_imported(owner: type) -> bool:
    return owner in _at_import and list(map(id, _members(owner))) == list(map(id, _at_import[owner]))
