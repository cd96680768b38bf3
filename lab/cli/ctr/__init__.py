"""`lab ctr`: the commands for click logs and click models."""

from typing import Any

import typer
from typer.core import TyperCommand

from lab.cli.ctr import logs, scoring


class _BuiltWhenUsed(TyperCommand):
    """The flags of `train` come from the models, which take too long to import for every other command."""

    def make_context(self, *arguments: Any, **keywords: Any) -> Any:
        from lab.cli.ctr.train import train_command

        return train_command().make_context(*arguments, **keywords)


commands = typer.Typer(help="Simulate clicks; train, apply and evaluate click models.", no_args_is_help=True)
commands.command("train", cls=_BuiltWhenUsed, help="Train a click model, and print the run's folder.")(lambda: None)
commands.add_typer(logs.commands)
commands.add_typer(scoring.commands)
