"""`lab train` and `lab distill`. Each method's own options come from its declaration."""

import inspect
from typing import Annotated, Any

import typer
from typer import Argument, Option

import lab
from lab.checks import flag
from lab.cli.common import Device, Json, RunOut, Threads, as_paths, print_json, setting
from lab.embeddings.methods import METHODS
from lab.embeddings.settings import Training

commands = typer.Typer()


def _takers(name: str) -> str:
    return ", ".join(method.name for method in METHODS.values() if method.takes(name))


def _defaults(name: str) -> str:
    """An option's default, followed by those of the methods that have another."""
    defaults = {method.name: method.options()[name].default for method in METHODS.values() if name in method.options()}
    usual = next(iter(defaults.values()))
    others = [f"{default} for {method}" for method, default in defaults.items() if default != usual]
    return "; ".join([str(usual), *others])


_METHOD = "; ".join(f"{method.name} ({method.title})" for method in METHODS.values())
_MISSPELLINGS = setting(f"{_takers('misspellings')}: Real pairs to fit the error model on.", "codespell-fit")


def train(
    context: typer.Context,
    method: Annotated[str, Argument(help=f"{_METHOD}.")],
    corpus: Annotated[list[str], Argument(help="Text files, folders of them, `demo`, or a corpus of `lab data`.")],
    out: RunOut = None,
    column: Annotated[str | None, Option(help="The corpus is a table, with the text in this column.")] = None,
    phrases: Annotated[bool, Option("--phrases", help="Join words that belong together, such as blu_ray.")] = False,
    dim: Annotated[int | None, setting("Dimensions.", Training.dim)] = None,
    window: Annotated[int | None, setting("Largest context offset.", Training.window)] = None,
    negatives: Annotated[int | None, setting("Negatives for each context.", Training.negatives)] = None,
    epochs: Annotated[int | None, setting("Passes over the corpus.", Training.epochs)] = None,
    min_count: Annotated[int | None, setting("Rarer words are dropped.", Training.min_count)] = None,
    sample: Annotated[float | None, setting("Subsampling threshold; 0 keeps every token.", Training.sample)] = None,
    lr: Annotated[float | None, setting("First learning rate.", Training.lr)] = None,
    seed: Annotated[int | None, setting("Random seed.", Training.seed)] = None,
    threads: Threads = None,
    device: Device = "cpu",
    engine: Annotated[str | None, setting("compiled, or torch, which runs the method's class.", "compiled")] = None,
    as_json: Json = False,
    misspellings: Annotated[str | None, _MISSPELLINGS] = None,
    **own_options: Any,
) -> None:
    """Train word vectors, and print the run's folder."""
    options = {name: value for name, value in context.params.items() if name != "as_json"}
    path = lab.train(**options | {"corpus": as_paths(corpus)})
    print_json({"run": str(path)}) if as_json else print(path)


def _declare_own_options() -> None:
    """Typer reads a command's options from its signature, so `**own_options` is spelled out there."""
    signature = inspect.signature(train)
    parameters = list(signature.parameters.values())[:-1]
    declared = {name: option for method in METHODS.values() for name, option in method.options().items()}
    for name, option in declared.items():
        about = f"{_takers(name)}: {option.help}"
        described = Option(flag(name), help=about) if option.kind is bool else setting(about, _defaults(name))
        annotation = Annotated[option.kind | None, described]  # type: ignore[name-defined]
        parameters.append(inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation))
    train.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]


_declare_own_options()
commands.command()(train)


@commands.command()
def distill(
    encoder: Annotated[
        str | None,
        Argument(help="A Hugging Face name or a folder.  [default: all-MiniLM-L6-v2, or a multilingual encoder]"),
    ] = None,
    out: RunOut = None,
    language: Annotated[str, Option(help="A code such as en, de or es.")] = "en",
    words: Annotated[int, Option(metavar="N", help="How many of the language's most frequent words.")] = 40_000,
    corpus: Annotated[
        list[str] | None, Option(metavar="FILE", help="Every word of this text joins them. May be repeated.")
    ] = None,
    column: Annotated[str | None, Option(help="The corpus is a table, with the text in this column.")] = None,
    threads: Threads = None,
    as_json: Json = False,
) -> None:
    """Make word vectors from a pretrained sentence encoder, and print the run's folder."""
    texts = as_paths(corpus) if corpus else None
    path = lab.distill(encoder, out, language=language, words=words, corpus=texts, column=column, threads=threads)
    print_json({"run": str(path)}) if as_json else print(path)
