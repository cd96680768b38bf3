"""Reading a student's notebook without running it: which assignments it owes, and the code that answers each.

An answer is the function, and the statements that define the names that it uses. So grading trains no model, and a
mistake elsewhere in the notebook costs nothing.
"""

import ast
import json
import re
import symtable
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from IPython.core.inputtransformer2 import TransformerManager

from lab.course.assignments import BY_NOTEBOOK
from lab.errors import LabError

_TITLE = re.compile(r"^# (?:Notebook|Chapter) ([1-9])\. ", re.MULTILINE)  # older copies say "Chapter"
_CELL_MAGIC = re.compile(r"\A\s*%%(?:time|capture)\b.*")  # whose cell is Python all the same


@dataclass(frozen=True)
class Statement:
    code: str
    defines: set[str]
    uses: set[str]


class HandedIn:
    def __init__(self, path: Path) -> None:
        try:
            cells = [(cell["cell_type"], "".join(cell["source"])) for cell in json.loads(path.read_bytes())["cells"]]
        except OSError as error:
            raise LabError(f"The file cannot be read: {error.strerror}.") from error
        except (ValueError, KeyError, TypeError) as error:
            raise LabError("The file is damaged, or is no notebook.") from error
        self.prose = "\n".join(text for kind, text in cells if kind == "markdown")
        self.statements: list[Statement] = []
        self.syntax_errors: dict[str, str] = {}  # by the name of each function in a cell that has one
        for code in (text for kind, text in cells if kind == "code"):
            try:
                self.statements += _statements(code)
            except (SyntaxError, ValueError, RecursionError, MemoryError) as error:  # each is one of the parser's
                cause = error.msg if isinstance(error, SyntaxError) else "Python cannot read it"
                self.syntax_errors |= dict.fromkeys(re.findall(r"def (\w+)", code), cause)

    def owed(self) -> list[str]:
        """The assignments of the notebook that its title names, or else of each one of which it answers any."""
        defined = set(self.syntax_errors).union(*(statement.defines for statement in self.statements))
        numbers = [int(number) for number in _TITLE.findall(self.prose)]
        numbers = numbers or [number for number, its in BY_NOTEBOOK.items() if defined & {one.name for one in its}]
        return [assignment.name for number in dict.fromkeys(numbers) for assignment in BY_NOTEBOOK[number]]

    def answer(self, name: str) -> list[str]:
        """The statements that the function needs, in the notebook's order. Its last definition counts."""
        definitions = [statement for statement in self.statements if name in statement.defines]
        functions = [statement for statement in definitions if f"def {name}(" in statement.code]
        if not functions and name in self.syntax_errors:
            raise LabError(f"The cell of {name} has a syntax error: {self.syntax_errors[name]}.")
        if not definitions:
            raise LabError(f"{name} is missing.")

        needed = [(functions or definitions)[-1]]
        for statement in needed:  # the list grows until it lacks nothing
            names = (statement.uses - {name}) | {"*"}
            needed += [other for other in self.statements if other.defines & names and other not in needed]
        return [statement.code for statement in self.statements if statement in needed]


def _statements(cell: str) -> list[Statement]:
    cell = _CELL_MAGIC.sub("", cell)
    found = []
    with warnings.catch_warnings(action="ignore"):
        for node in ast.parse(TransformerManager().transform_cell(cell)).body:  # `%time` and `!ls` become Python
            code = ast.unparse(node)
            scope = symtable.symtable(code, "cell", "exec")
            defines = {name.get_name() for name in scope.get_symbols() if name.is_assigned() or name.is_imported()}
            if isinstance(node, ast.ImportFrom) and node.names[0].name == "*":
                defines.add("*")
            found.append(Statement(code, defines, set(_globals_used(scope))))
    return found


def _globals_used(scope: symtable.SymbolTable) -> Iterator[str]:
    yield from (name.get_name() for name in scope.get_symbols() if name.is_global() and name.is_referenced())
    for inner in scope.get_children():
        yield from _globals_used(inner)
