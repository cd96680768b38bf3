"""What scripts rely on. `surface.json` holds what the released commit, 591b31b, offers, and what has joined it."""

import inspect
import json
from pathlib import Path

import pytest
import typer

import lab
from lab import course
from lab.cli import app

RELEASED = json.loads(Path(__file__).with_name("surface.json").read_text(encoding="utf-8"))


def command_parameters(command):
    return [
        {
            "kind": parameter.param_type_name,
            "flags": [*parameter.opts, *parameter.secondary_opts] if parameter.param_type_name == "option" else [],
            "required": parameter.required,
            "default": parameter.default,
            "many": parameter.multiple or parameter.nargs != 1,
        }
        for parameter in command.params
    ]


def function_parameters(function):
    return [
        {"name": name, "kind": part.kind.name, "default": None if part.default is part.empty else repr(part.default)}
        for name, part in inspect.signature(function).parameters.items()
    ]


def find(name):
    """A public name, or a member of what `lab.load` returns."""
    owner, _, member = name.rpartition(".")
    if owner == "course":
        return getattr(course, member)
    if owner == "Vectors":
        return getattr(type(lab.load(Path(__file__).parents[2] / "data" / "vectors.vec")), member)
    return getattr(getattr(lab, owner) if owner else lab, member)


@pytest.mark.parametrize("name", RELEASED["commands"])
def test_a_released_command_takes_its_arguments_and_flags(name):
    command = typer.main.get_command(app)
    for word in name.split():
        command = command.commands[word].make_context(word, [], resilient_parsing=True).command
    released, current = RELEASED["commands"][name], command_parameters(command)

    def arguments(parameters):
        return [parameter for parameter in parameters if parameter["kind"] == "argument"]

    assert arguments(current)[: len(arguments(released))] == arguments(released)
    by_flag = {flag: parameter for parameter in current for flag in parameter["flags"]}
    for parameter in released:
        for flag in parameter["flags"]:
            assert by_flag[flag] | {"flags": parameter["flags"]} == parameter
    assert sum(parameter["required"] for parameter in current) <= sum(parameter["required"] for parameter in released)


@pytest.mark.parametrize("name", RELEASED["signatures"])
def test_a_released_function_takes_its_arguments(name):
    released, current = RELEASED["signatures"][name], function_parameters(find(name))
    positional = [parameter for parameter in released if parameter["kind"] == "POSITIONAL_OR_KEYWORD"]
    assert current[: len(positional)] == positional
    assert [parameter for parameter in released if parameter not in current] == []
    added = [parameter for parameter in current if parameter not in released]
    assert all(parameter["default"] or parameter["kind"].startswith("VAR_") for parameter in added)


def test_the_released_names_are_public():
    assert set(RELEASED["public"]) <= set(lab.__all__)
    assert set(RELEASED["course"]) <= set(course.__all__)
    assert issubclass(lab.LabError, ValueError) and issubclass(lab.LabWarning, UserWarning)


def test_the_released_experiments_keep_their_names_tables_columns_and_figures():
    assert set(RELEASED["experiments"]) <= set(lab.list_experiments()["name"])
    for name, released in RELEASED["experiments"].items():
        outcome = lab.experiment(name, reference=True)
        assert set(released["figures"]) <= set(outcome.figures), name
        for table, columns in released["tables"].items():
            assert set(columns) <= set(outcome.tables[table]), (name, table)
