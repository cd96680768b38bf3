"""Every click model that a user's log allows, each scored only on rows that it never trained on.

    with dates        the latest fifth is the test; a small log has three such periods, each with all before it
    without dates     a fifth of the queries is the test; a small log has five such folds
    with tests        likewise, with whole randomized tests in the place of rows or queries

A log of many rows gets fewer folds, since each one trains every model again.
Folds by query leave no test query seen before, so the frequency curves then come from a second training,
on a random four fifths of each row's counts. Of a log of many rows, it takes only some of the queries.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import pandas as pd

from lab.ctr.evaluation import scoring
from lab.ctr.evaluation.candidates import Candidates, Fold
from lab.ctr.evaluation.frequencies import Bands
from lab.ctr.evaluation.scoring import ClickResults, Scored
from lab.ctr.logs.column_names import SIDES
from lab.ctr.logs.splits import WITHOUT_TESTS, for_training, has_times, latest, leading_side, query_folds, thin
from lab.ctr.logs.trials import begin_apart, has_tests
from lab.ctr.models.base import ClickModel
from lab.ctr.models.registry import CLICK_MODELS, click_model, versions
from lab.embeddings.vectors import Vectors
from lab.errors import LabError
from lab.plotting.styles import title_of
from lab.runtime.progress import passing_bar, tell
from lab.runtime.resources import Resources

VERSION = 1  # of the folds and of the options that the models get
BASELINE = "no-text"
SMALL = 10_000  # a log is small below so many clicks
TEST_SHARE = 0.2
FOLDS = 5
PERIODS = 3
ROWS_IN_ALL = 50_000  # By default, the number of folds times the log's rows stays within this.
ROWS_FOR_CURVES = 8_000  # By default, the second training takes about this many rows.
CLICKS_FOR_CURVES = 1_000  # It takes more if they would hold far fewer clicks than this.
FEWEST_QUERIES = 5
FEWEST_CLICKS = 10
FEWEST_TESTS = 10
MANY_TESTS = 1_000  # a log of randomized tests is small below so many


def wanted_models(asked: Sequence[str]) -> list[ClickModel]:
    """The baseline, and the models asked for (or else all) with their parts, in the order of training."""
    names = {BASELINE}
    for name in asked or CLICK_MODELS:
        model = click_model(name)
        names.update(one.name for one in (model, *model.parts))
    wanted = [model for model in CLICK_MODELS.values() if model.name in names]
    return sorted(wanted, key=lambda model: bool(model.parts))  # a blend comes after its parts


def depends_on(asked: Sequence[str]) -> dict[str, str]:
    """For the inputs of a comparison's recipe: the versions of its models and of the scoring."""
    wanted = wanted_models(asked)
    surroundings = {key: value for model in wanted for key, value in model.surroundings().items()}
    return versions(wanted) | surroundings | {"scoring version": str(scoring.VERSION)}


def choose_models(log: pd.DataFrame, asked: Sequence[str]) -> tuple[list[ClickModel], list[str]]:
    """The wanted models that the log allows, and a sentence on each kind that is skipped."""
    chosen = []
    skipped: dict[str, list[str]] = {}  # an obstacle -> the titles that it stops
    for model in wanted_models(asked):
        obstacle = model.obstacle(log)
        if obstacle:
            skipped.setdefault(obstacle, []).append(model.title)
        else:
            chosen.append(model)
    return chosen, [f"Skipped {', '.join(titles)}: {obstacle}." for obstacle, titles in skipped.items()]


def check_size(log: pd.DataFrame, source: str) -> None:
    side = leading_side(log)
    if log[side].nunique() < FEWEST_QUERIES or log["clicks"].sum() < FEWEST_CLICKS:
        raise LabError(f"{source} is too small: this needs {FEWEST_QUERIES} {SIDES[side]} and {FEWEST_CLICKS} clicks.")


def choose_folds(log: pd.DataFrame, source: str, asked: int | None = None) -> tuple[list[Fold], str]:
    """The folds, and a sentence on them. `asked` is how many fifths of the log the user wants tested."""
    check_size(log, source)
    if has_tests(log):
        _check_tests(log, source)
    # A test's clicks tell of a few differences only, so the tests count, and not the clicks.
    is_small = log["test"].nunique() < MANY_TESTS if has_tests(log) else log["clicks"].sum() < SMALL
    is_dated = begin_apart(log) if has_tests(log) else has_times(log)
    most = PERIODS if is_dated else FOLDS
    useful = most if is_small else 1
    affordable = max(1, ROWS_IN_ALL // len(log))
    count = min(asked, most) if asked else min(useful, affordable)

    folds, how = _by_time(log, count, source) if is_dated else _by_text(log, count)
    if count < useful and not asked:
        how += f" `lab ctr compare --folds {useful}` takes longer, but tests on more of it and narrows the intervals."
    return folds, how


def _by_time(log: pd.DataFrame, count: int, source: str) -> tuple[list[Fold], str]:
    folds = _latest_periods(log, count, source)
    opening = "Scored within the tests that began in" if has_tests(log) else "Tested on"
    tested = "the latest period" if len(folds) == 1 else f"each of the {len(folds)} latest periods"
    return folds, f"{opening} {tested}, after training on all before it."


def _by_text(log: pd.DataFrame, count: int) -> tuple[list[Fold], str]:
    """A query, or a test, is never cut in two."""
    fold = query_folds(log, FOLDS)
    folds = [(log[fold != number], log[fold == number]) for number in range(count)]
    some = str(FOLDS) if count == FOLDS else f"{count} of {FOLDS}"
    if has_tests(log):
        tested = f"cross-validated over {some} folds of whole tests" if count > 1 else "on a fifth of them"
        return folds, f"Scored within tests, {tested}."
    texts = SIDES[leading_side(log)]
    tested = f"Cross-validated over {some} folds of whole {texts}" if count > 1 else f"Tested on a fifth of the {texts}"
    return folds, f"{tested}, since the log has no dates."


def _check_tests(log: pd.DataFrame, source: str) -> None:
    tests = log["test"].nunique()
    if tests < FEWEST_TESTS:
        cause = f"{source} has {tests} of the {FEWEST_TESTS} tests that a comparison needs."
        raise LabError(cause, "test_column", WITHOUT_TESTS)


def _latest_periods(log: pd.DataFrame, most: int, source: str) -> list[Fold]:
    """The latest comes first. One before it counts only if that leaves enough to learn from."""
    folds = []
    for turn in range(most):
        share_left = 1 - turn * TEST_SHARE
        is_later, _ = latest(log, TEST_SHARE / share_left, source)
        earlier = log[~is_later]
        enough = earlier[leading_side(earlier)].nunique() > 1 and earlier["clicks"].sum() >= FEWEST_CLICKS
        if turn == 0 or enough:
            folds.append((earlier, log[is_later]))
        if not has_times(earlier):
            break
        log = earlier
    return folds


def sample_for_curves(log: pd.DataFrame) -> pd.DataFrame:
    """Whole queries, evenly from the rarest to the most frequent."""
    parts = min(round(len(log) / ROWS_FOR_CURVES), int(log["clicks"].sum()) // CLICKS_FOR_CURVES)
    if parts < 2:
        return log
    sample = log[query_folds(log, parts) == 0]
    return sample if sample["clicks"].sum() >= CLICKS_FOR_CURVES / 2 else log


def first_result(name: str, scored: Scored) -> str:
    """One line on a model that has just been trained. Its numbers are those of the final table."""
    row = scored.summary().iloc[-1]
    if pd.isna(row["auc"]):
        return f"{title_of(name)}: AUC is undefined, with {row['reason']}."
    line = f"{title_of(name)}: AUC {row['auc']:.3f}"
    if not row["verdict"]:
        return line
    gap = f"{row['difference']:+.3f} ({row['difference_low']:+.3f} to {row['difference_high']:+.3f})"
    return f"{line}, {gap} against the baseline: {row['verdict']}"


def compare(
    log: pd.DataFrame,
    later: pd.DataFrame | None,
    source: str,
    *,
    models: Sequence[str],
    pretrained: Mapping[str, Callable[[], Vectors]],
    bands: Bands,
    seed: int,
    resources: Resources,
    simulated: bool,
    fold_count: int | None = None,
) -> ClickResults:
    """Given a `later` log, the first is all for training. `pretrained` gets a model's vectors, by its name."""
    chosen, notes = choose_models(log, models)
    if later is None:
        folds, how = choose_folds(log, source, fold_count)
    else:
        folds = [(log, later)]
        how = "Tested on the later file."
    for earlier, _ in folds:
        for_training(earlier, source)  # refuses now what would fail after minutes

    options = {model.name: {"seed": seed} | model.options_for(log) for model in chosen}
    candidates = Candidates(options, pretrained, resources, source)
    test = pd.concat([rows.assign(fold=number) for number, (_, rows) in enumerate(folds)])
    rates = {}
    for name, predicted in candidates.rates(folds):
        rates[name] = predicted
        result = first_result(name, Scored({BASELINE: rates[BASELINE], name: predicted}, test))
        tell(result + " (simulated)" * simulated)
    scored = Scored(rates, test)

    if later is None and not has_times(log) and not has_tests(log):
        sample = log if fold_count else sample_for_curves(log)
        earlier, rest = thin(sample, TEST_SHARE, seed=1)
        again = candidates.rates([(earlier, rest)], " again, for the frequency curves", by_counts=True)
        by_frequency = Scored(dict(again), rest)
        how += " The frequency curves split each row's counts at random instead, which is no forecast."
        if len(sample) < len(log):
            how += f" They rest on a sample of {len(sample):,} rows; with `--folds`, they take all."
    elif len(folds) > 1:
        earlier, rest = folds[0]
        by_frequency = Scored({name: predicted[: len(rest)] for name, predicted in rates.items()}, rest)
        how += f" The frequency curves are those of the {'latest period' if has_times(log) else 'first fold'}."
    else:
        earlier, _ = folds[0]
        by_frequency = scored

    with passing_bar("Working out the curves and the intervals"):
        for model in chosen:
            note = model.note(log, options[model.name], candidates.vectors(model.name))
            if note and note not in notes:
                notes.append(note)
        curves, segments = by_frequency.by_frequency(earlier, bands)
        examples = by_frequency.examples(earlier)
        results = scored.results(None, bands, simulated)
    return replace(results, curves=curves, segments=segments, examples=examples, notes=[how, *notes])
