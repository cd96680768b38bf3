"""The process that runs one notebook's answers. It reads them from its working folder, and writes its marks there."""

import faulthandler
import json
import os
import sys
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

from lab.course.assignments import ASSIGNMENTS
from lab.course.assignments.marking import Verdict, mark
from lab.course.assignments.unseen import with_unseen_examples

ANSWERS = "answers.json"  # each assignment's statements
MARKS = "marks.jsonl"  # a line for each assignment that was finished
TIMED_OUT = "timed-out.txt"  # empty, unless the time limit ended the process


def _verdict(name: str, statements: list[str]) -> Verdict:
    names: dict[str, Any] = {"__name__": "notebook"}
    failure = ""
    for statement in statements:
        try:
            exec(statement, names)
        except Exception as error:  # as in a notebook, the later cells still run
            failure = failure or f" A statement that it needs failed with {type(error).__name__}: {error}"
    if not callable(names.get(name)):
        return Verdict(False, f"{name} is no function.{failure}")
    verdict = mark(names[name], with_unseen_examples(ASSIGNMENTS[name]))
    return verdict if verdict else Verdict(False, verdict.message.strip() + failure)


def main(seconds: float) -> None:
    answers = json.loads(Path(ANSWERS).read_bytes())
    with Path(MARKS).open("w", encoding="utf-8") as marks, Path(TIMED_OUT).open("w") as timed_out:
        os.chdir(mkdtemp(dir="."))  # so that what an answer writes or removes is none of these files
        for name, statements in answers.items():
            # This timer runs outside the interpreter, so it also ends a loop that catches every exception.
            faulthandler.dump_traceback_later(seconds, exit=True, file=timed_out)
            verdict = _verdict(name, statements)
            print(json.dumps([verdict.passed, verdict.message]), file=marks, flush=True)


if __name__ == "__main__":
    main(float(sys.argv[1]))
