"""The assignments, a file a subject. `check` finds one by the name of the student's function."""

from collections.abc import Callable
from typing import Any

from lab.course.assignments import clicks, misspellings, policy, search, towers, vectors
from lab.course.assignments.marking import Verdict, mark
from lab.errors import LabError

BY_NOTEBOOK = {
    1: [vectors.COSINE],
    2: [vectors.CBOW_LOSS, vectors.ANALOGY],
    3: [policy.OFF_POLICY_MEAN, policy.EPSILON_GREEDY],
    4: [misspellings.EDIT_DISTANCE, misspellings.MEAN_RECIPROCAL_RANK],
    5: [clicks.KERNEL_COUNTS],
    6: [clicks.PAST_RATES, clicks.TOP_AD],
    7: [clicks.WORD_RATES],
    8: [search.RECALL, search.FUSION_SCORES],
    9: [towers.MASKED_LOSS, towers.HARD_NEGATIVES],
}
ASSIGNMENTS = {assignment.name: assignment for assignments in BY_NOTEBOOK.values() for assignment in assignments}


def check(function: Callable[..., Any], assignment: str | None = None) -> Verdict:
    """Try a student's function on some examples, and print what is wrong with it. The result is true if nothing is.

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
    return mark(function, ASSIGNMENTS[name]).show()
