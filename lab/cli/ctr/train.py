"""`lab ctr train`, whose flags and help are made from the click models' declarations."""

import inspect
from collections.abc import Callable
from functools import partial, update_wrapper
from typing import Annotated, Any

import typer

import lab
from lab.checks import flag
from lab.cli.common import Device, Json, RunOut, Threads, print_json, setting
from lab.cli.ctr.options import FORMATS, Columns, DateFormat, Vectors, mapping
from lab.ctr.models.base import Option
from lab.ctr.models.registry import CLICK_MODELS


def train(
    name: Annotated[str, typer.Argument(help=", ".join(CLICK_MODELS) + ".")],
    log: Annotated[str, typer.Argument(help=f"A click table ({FORMATS}), or a folder from `lab ctr shard`.")],
    out: RunOut = None,
    vectors: Vectors = None,
    threads: Threads = None,
    device: Device = "cpu",
    columns: Columns = None,
    date_format: DateFormat = None,
    as_json: Json = False,
    **settings: Any,
) -> None:
    """Train a click model, and print the run's folder.

    The latest eighth of the log is the validation period, for early stopping.
    """
    path = lab.train_ctr(
        name,
        log,
        out,
        vectors=vectors,
        columns=mapping(columns),
        date_format=date_format,
        threads=threads,
        device=device,
        **settings,
    )
    if as_json:
        return print_json({"run": str(path)})
    print(path)


def train_command() -> Any:
    app = typer.Typer(add_completion=False, rich_markup_mode=None)
    app.command("train", epilog=_model_list())(_with_model_options(train))
    return typer.main.get_command(app)


def _model_list() -> str:
    """For the end of the help. A paragraph after \\b keeps its lines."""
    width = max(map(len, CLICK_MODELS))
    lines = [f"{model.name:{width}}  {model.description}" for model in CLICK_MODELS.values()]
    return "\n".join(["\b", "Models:", *lines])


def _with_model_options(command: Callable[..., None]) -> Callable[..., None]:
    """Put a flag for each option of any model in the place of the command's `**settings`."""
    signature = inspect.signature(command)
    parameters = [own for own in signature.parameters.values() if own.kind != own.VAR_KEYWORD]
    options = {option.name: option for model in CLICK_MODELS.values() for option in model.options}
    for name, option in options.items():
        parameter = inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=_flag(option))
        parameters.append(parameter)
    with_options = update_wrapper(partial(command), command)
    vars(with_options)["__signature__"] = signature.replace(parameters=parameters)  # Typer reads the flags from this.
    return with_options


def _flag(option: Option) -> Any:
    kind = type(option.default)
    if kind is bool:
        return Annotated[bool | None, typer.Option(flag(option.name), help=option.help)]
    return Annotated[kind | None, setting(option.help, _defaults(option.name))]


def _defaults(name: str) -> str:
    """An option's default. Where the models differ, each value names the first model that has it."""
    first_model: dict[object, str] = {}
    for model in CLICK_MODELS.values():
        for option in model.options:
            if option.name == name:
                first_model.setdefault(option.default, model.name)
    if len(first_model) == 1:
        return str(*first_model)
    return ", ".join(f"{default} for {model}" for default, model in first_model.items())
