"""The assignments, a file a chapter. `check` finds one by the name of the student's function."""

from collections.abc import Callable
from typing import Any

from lab.course.assignments import clicks, misspellings, policy, search, vectors
from lab.course.assignments.marking import Verdict, mark
from lab.errors import LabError

ASSIGNMENTS = {
    assignment.name: assignment
    for chapter in (vectors, policy, misspellings, clicks, search)
    for assignment in chapter.ASSIGNMENTS
}


def check(function: Callable[..., Any], assignment: str | None = None) -> Verdict:
    """Try a student's function on some examples, and say what is wrong with it. The result is true if nothing is.

    The function's name says which assignment it answers, unless `assignment` does.
    """
    if not callable(function):
        raise LabError(
            "Give check the function itself, without calling it: check(cosine), and not check(cosine(a, b))."
        )
    name = assignment or getattr(function, "__name__", "")
    if name not in ASSIGNMENTS:
        raise LabError(
            f"No assignment is called {name!r}. Keep the function's name, or say which one it answers, as in "
            f"check(mine, 'cosine'). The assignments are {', '.join(ASSIGNMENTS)}."
        )
    return mark(function, ASSIGNMENTS[name])
