"""Marking a student's function.

An assignment has examples, a right answer, and the mistakes that students typically make, each as a function too. A
wrong answer is shown the first example that it fails. If it agrees with one of the mistakes on all examples, it is
also told which mistake that is.
"""

import copy
import dis
import html
import inspect
import traceback
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
import torch
from IPython import get_ipython
from IPython.display import display

Function = Callable[..., Any]
_LONGEST_SHOWN = 400  # characters of a value


@dataclass(frozen=True)
class Example:
    arguments: tuple[Any, ...]
    hint: str = ""  # for an answer that fails here first, and makes none of the known mistakes


@dataclass(frozen=True)
class Assignment:
    name: str
    answer: Function
    examples: Sequence[Example]  # the simplest first, so that a student can work the failing one out on paper
    mistakes: Mapping[str, Function]  # what to tell a student -> a function that makes this mistake
    trained: int = 0  # how many of the first arguments a gradient must reach


@dataclass(frozen=True, repr=False)
class Verdict:
    passed: bool
    message: str
    details: str = ""  # the example that failed
    shown_in: int | None = field(default=None, compare=False)  # the number of the cell that has shown it already

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return f"{'✓' if self.passed else '✗'} {self.message}\n{self.details}".strip()

    def _repr_html_(self) -> str:
        color = "#009E73" if self.passed else "#D55E00"
        headline = html.escape(repr(self).partition("\n")[0])
        details = f"<pre>{html.escape(self.details)}</pre>" if self.details else ""
        return f'<div style="border-left: 4px solid {color}; padding: 4px 10px">{headline}{details}</div>'

    def show(self) -> "Verdict":
        """In a notebook or a terminal. Returns a copy that does not appear again as the value of the same cell."""
        display(self)
        return replace(self, shown_in=_cell_number())

    def _ipython_display_(self) -> None:
        if self.shown_in != _cell_number():
            display({"text/plain": repr(self), "text/html": self._repr_html_()}, raw=True)


def _cell_number() -> int:
    shell = get_ipython()
    return shell.execution_count if shell else 0


@dataclass(frozen=True)
class _Attempt:
    value: Any
    error: Exception | None
    arguments: tuple[Any, ...]  # as the function left them


def mark(function: Function, assignment: Assignment) -> Verdict:
    name = assignment.name
    blanks = _count_blanks(function)
    if blanks:
        count = "a blank" if blanks == 1 else f"{blanks} blanks"
        return Verdict(False, f"{name} still has {count}. Replace each ... with your code, and run the cell again.")

    attempts = [_attempt(function, example) for example in assignment.examples]
    for example, attempt in zip(assignment.examples, attempts, strict=True):
        expected = _attempt(assignment.answer, example).value
        if attempt.error or not _same(attempt.value, expected):
            advice = _known_mistake(attempts, assignment) or _advice(function, attempt, expected, example)
            return Verdict(
                False, f"{name} is not right yet. {advice}", _details(assignment, example, attempt, expected)
            )
        if not all(map(_same, attempt.arguments, example.arguments)):
            return Verdict(
                False,
                f"{name} gives the right answer, but changes an argument, which would spoil the caller's data. "
                "Write x = x / y in place of x /= y, or work on a copy.",
            )
    if assignment.trained and not _has_gradient(function, assignment):
        return Verdict(
            False,
            f"{name} gives the right numbers, but no gradient flows back through them, so it could train nothing. "
            "Use torch's own operations throughout, without .item(), .detach(), torch.tensor(...) or numpy.",
        )
    return Verdict(True, f"{name} is right on all {len(attempts)} examples.")


def _count_blanks(function: Function) -> int:
    """How often it assigns or returns a bare `...`. An index such as `x[..., i]` is no blank."""
    if not inspect.isfunction(function):
        return 0
    instructions = list(dis.get_instructions(function))
    blanks = 0
    for place, instruction in enumerate(instructions):
        if instruction.argval is ...:
            use = instruction if instruction.opname == "RETURN_CONST" else instructions[place + 1]
            blanks += use.opname.startswith("RETURN") or _is_target(use, instruction)
    return blanks


def _is_target(following: dis.Instruction, value: dis.Instruction) -> bool:
    """Only the left side of an assignment runs after a value, and yet ends before it in the source."""
    assert following.positions and value.positions
    end = (following.positions.end_lineno, following.positions.end_col_offset)
    return end <= (value.positions.lineno, value.positions.col_offset)


def _attempt(function: Function, example: Example) -> _Attempt:
    arguments = copy.deepcopy(example.arguments)
    try:
        with warnings.catch_warnings(action="ignore"):
            return _Attempt(function(*arguments), None, arguments)
    except Exception as error:
        return _Attempt(None, error, arguments)


def _known_mistake(attempts: list[_Attempt], assignment: Assignment) -> str | None:
    if all(attempt.error for attempt in attempts):
        return None
    for advice, mistake in assignment.mistakes.items():
        theirs = [_attempt(mistake, example) for example in assignment.examples]
        if all(map(_same_outcome, attempts, theirs)):
            return advice
    return None


def _same_outcome(one: _Attempt, other: _Attempt) -> bool:
    if one.error or other.error:
        return bool(one.error and other.error)
    return _same(one.value, other.value)


def _advice(function: Function, attempt: _Attempt, expected: Any, example: Example) -> str:
    if attempt.error:
        frames = traceback.extract_tb(attempt.error.__traceback__)
        own = [frame.line for frame in frames if frame.name == getattr(function, "__name__", None) and frame.line]
        where = f" at the line `{own[-1]}`" if own else ""
        cause = " ".join(str(attempt.error).split())[:_LONGEST_SHOWN].rstrip(".")
        return f"It stopped{where} with {type(attempt.error).__name__}: {cause}. {example.hint}"
    if attempt.value is None:
        return "It returns nothing. Does it end with a return?"
    if _kind(attempt.value) != _kind(expected):
        return f"It returns {_kind(attempt.value)}, where {_kind(expected)} is wanted. {example.hint}"
    return example.hint


def _details(assignment: Assignment, example: Example, attempt: _Attempt, expected: Any) -> str:
    names = inspect.signature(assignment.answer).parameters
    lines = [f"{name} = {_shown(value)}" for name, value in zip(names, example.arguments, strict=False)]
    lines.append(f"expected: {_shown(expected)}")
    if not attempt.error:
        lines.append(f"yours:    {_shown(attempt.value)}")
    return "\n".join(lines)


def _has_gradient(function: Function, assignment: Assignment) -> bool:
    """Whether its gradient is the right answer's."""
    gradients = []
    for each in (function, assignment.answer):
        arguments = copy.deepcopy(assignment.examples[-1].arguments)
        trained = [tensor.requires_grad_() for tensor in arguments[: assignment.trained]]
        try:
            with warnings.catch_warnings(action="ignore"), torch.enable_grad():
                gradients.append(torch.autograd.grad(each(*arguments).sum(), trained))
        except (RuntimeError, AttributeError, TypeError):  # what torch raises where a gradient is cut off
            return False
    return _same(*gradients)


def _plain(value: Any) -> Any:
    """As Python's own lists, dicts and numbers, so that it matters little which container a student chose."""
    if isinstance(value, pd.DataFrame):
        return _plain(value.to_dict("list"))
    if isinstance(value, pd.Series) and pd.api.types.is_string_dtype(value.index):
        return _plain(value.to_dict())
    if isinstance(value, torch.Tensor | np.ndarray | np.generic | pd.Series | pd.Index):
        return value.tolist()
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return value


def _same(one: Any, other: Any) -> bool:
    one = _plain(one)
    other = _plain(other)
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() == other.keys() and all(_same(one[key], other[key]) for key in one)
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(_same, one, other))
    if isinstance(one, Real) and isinstance(other, Real):
        return bool(np.isclose(float(one), float(other), rtol=1e-4, atol=1e-5, equal_nan=True))
    return type(one) is type(other) and bool(one == other)


def _kind(value: Any) -> str:
    value = _plain(value)
    if isinstance(value, Real):
        return "one number"
    if isinstance(value, str):
        return "one word"
    if isinstance(value, dict):
        return "a value for each key"
    if not isinstance(value, list):
        return f"a {type(value).__name__}"
    shape = []
    while isinstance(value, list):
        shape.append(len(value))
        value = value[0] if value else 0
    return f"{'words' if isinstance(value, str) else 'values'} of shape {shape}"


def _shown(value: Any) -> str:
    text = repr(_rounded(_plain(value)))
    return text if len(text) <= _LONGEST_SHOWN else f"{text[:_LONGEST_SHOWN]} …"


def _rounded(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _rounded(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_rounded(item) for item in value]
    return round(value, 4) if isinstance(value, float) else value
