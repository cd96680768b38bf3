"""Each check against the notebooks' own blanks and solutions, and against wrong answers made by editing a solution."""

import re

import nbformat
import numpy as np
import pandas as pd
import pytest
import torch
from nbclient import NotebookClient
from rapidfuzz.distance import OSA

import lab
from lab.course import check
from lab.course.assignments import ASSIGNMENTS, BY_NOTEBOOK
from lab.course.assignments.marking import mark
from lab.course.assignments.unseen import with_unseen_examples
from lab.course.copies import shipped


def cells_with_a_check(solutions):
    found = {}
    for path in shipped():
        if (path.stem == "solutions") == solutions:
            for cell in nbformat.read(path, as_version=4).cells:
                checked = re.search(r"^check\((\w+)\)$", cell.source, re.MULTILINE)
                if cell.cell_type == "code" and checked:
                    found[checked[1]] = cell.source[: checked.start()]
    return found


SOLUTIONS = cells_with_a_check(solutions=True)
BLANKS = cells_with_a_check(solutions=False)


def define(name, code):
    names = {"np": np, "pd": pd, "torch": torch} | vars(torch.nn.functional)
    exec(SOLUTIONS["cosine"] + code, names)
    return names[name]


def edited(name, old, new):
    assert SOLUTIONS[name].count(old) == 1
    return define(name, SOLUTIONS[name].replace(old, new))


def graded(function, name):
    return mark(function, with_unseen_examples(ASSIGNMENTS[name]))


def test_every_assignment_is_set_in_its_notebook_and_solved():
    assert set(BLANKS) == set(SOLUTIONS) == set(ASSIGNMENTS)
    for number, assignments in BY_NOTEBOOK.items():
        checked = re.findall(r'"check\((\w+)\)"', shipped()[number - 1].read_text(encoding="utf-8"))
        assert checked == [assignment.name for assignment in assignments]


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_a_check_passes_the_solution_and_points_out_the_blanks(name):
    assert check(define(name, SOLUTIONS[name])).passed
    assert graded(define(name, SOLUTIONS[name]), name).passed
    verdict = check(define(name, BLANKS[name]))
    assert not verdict and "blank" in verdict.message


COUNTING = "        shown[ad] += 1\n        clicked[ad] += click\n"
RATE = "        rates.append((clicked[ad] + prior * strength) / (shown[ad] + strength))\n"
KNOWN_MISTAKES = [
    ("cosine", "dot / lengths", "dot", "This is the dot product"),
    ("cosine", "np.linalg.norm(a) * np.linalg.norm(b)", "(a**2).sum() * (b**2).sum()", "squared lengths"),
    ("cosine", "dot / lengths", "dot / np.linalg.norm(a) * np.linalg.norm(b)", "brackets"),
    ("cosine", "a @ b", "a * b", "element by element"),
    ("cosine", "dot / lengths", "1 - dot / lengths", "cosine distance"),
    ("cbow_loss", ".mean(dim=0)", ".sum(dim=0)", "Take their mean"),
    ("cbow_loss", "(-true_score)", "(true_score)", "The center's sign"),
    ("cbow_loss", "(false_scores)", "(-false_scores)", "negatives like the center"),
    ("cbow_loss", "(-true_score) + softplus(false", "(true_score) + softplus(-false", "Both signs"),
    ("cbow_loss", ".sum()", ".mean()", "average the negatives"),
    ("cbow_loss", "softplus(-true_score) + softplus(", "logsigmoid(true_score) + logsigmoid(-", "log-likelihood"),
    ("analogy", " if word not in (a, b, c)", "", "Leave the three given words out"),
    ("analogy", "cosine(vectors[word], target)", "vectors[word] @ target", "Use the cosine"),
    ("analogy", "vectors[b] - vectors[a]", "vectors[a] - vectors[b]", "from b to a"),
    ("analogy", "max(", "min(", "least similar"),
    ("analogy", "cosine(vectors[word], target)", "-np.linalg.norm(vectors[word] - target)", "Euclidean"),
    ("analogy", "not in (a, b, c)", "!= c", "only c"),
    ("analogy", "not in (a, b, c)", "not in (b, c)", "still allow a"),
    ("off_policy_mean", "weights * rewards", "rewards", "of the behavior policy"),
    ("off_policy_mean", "pi[actions] / b[actions]", "b[actions] / pi[actions]", "upside down"),
    ("off_policy_mean", "np.minimum(ratios, cap)", "ratios", "cap is not applied"),
    ("off_policy_mean", "np.minimum", "np.maximum", "raise small weights"),
    ("off_policy_mean", "np.mean(weights * rewards)", "weights @ rewards / weights.sum()", "sum of the weights"),
    ("off_policy_mean", "np.mean", "np.sum", "This is the sum"),
    ("epsilon_greedy", ".masked_fill(behavior == 0, -torch.inf)", "", "outside the window can win"),
    ("epsilon_greedy", "-torch.inf", "0", "a score of 0"),
    ("epsilon_greedy", " * total", "", "no longer add up"),
    ("epsilon_greedy", "epsilon * behavior + (1 - epsilon)", "(1 - epsilon) * behavior + epsilon", "changed places"),
    ("edit_distance", "min(cost[i][j], swap)", "cost[i][j]", "A swap of two neighbors"),
    (
        "edit_distance",
        "(typed[i - 1] != word[j - 1])",
        "2 * (typed[i - 1] != word[j - 1])",
        "costs you 2, as a deletion",
    ),
    ("edit_distance", "(typed[i - 1] != word[j - 1])", "1", "already right"),
    ("mean_reciprocal_rank", "if rank <= k else 0 for rank in ranks", "for rank in ranks if rank <= k", "misses out"),
    ("mean_reciprocal_rank", "<=", "<", "exactly k"),
    ("mean_reciprocal_rank", "1 / rank", "1 / (rank + 1)", "start at 1"),
    ("mean_reciprocal_rank", " if rank <= k else 0", "", "never use k"),
    ("mean_reciprocal_rank", "sum(earned) / len(earned)", "len(ranks) / sum(ranks)", "1 over the mean rank"),
    ("kernel_counts", " * is_word[:, None]", "", "padding is counted"),
    ("kernel_counts", "2 * width", "width", "too narrow"),
    ("kernel_counts", "width**2", "width", "squared too"),
    ("kernel_counts", "dim=1", "dim=0", "over the query's words"),
    ("past_rates", RATE + COUNTING, COUNTING + RATE, "own click is in its rate"),
    ("past_rates", RATE + COUNTING, COUNTING + "    for ad in ads:\n" + RATE, "the whole log"),
    ("past_rates", RATE, "        ad = ads[0]\n" + RATE, "All ads share"),
    ("past_rates", "prior * strength", "prior", "imagined clicks"),
    ("past_rates", COUNTING, "", "never counted"),
    ("top_ad", "scores[runner_up] / rates[winner]", "bids[winner]", "its own bid"),
    ("top_ad", "scores[runner_up] / rates[winner]", "bids[runner_up]", "runner-up's bid"),
    ("top_ad", " / rates[winner]", "", "price for an impression"),
    ("top_ad", "argsort(-scores)", "argsort(-bids)", "by bid alone"),
    (
        "word_rates",
        "zip(queries, clicks, impressions",
        "zip(queries, np.divide(clicks, impressions), [1] * len(clicks)",
        "average",
    ),
    ("word_rates", "set(query.split())", "query.split()", "counted twice"),
    ("word_rates", "set(query.split())", "{w for w in ' '.join(queries).split() if w in query}", "inside another"),
    ("recall", "/ len(relevant)", "/ k", "This is precision"),
    ("recall", "ranking[:k]", "ranking", "never use k"),
    ("recall", " if grade > 0", "", "a grade of 0"),
    ("fusion_scores", ", start=1", "", "start at 0"),
    ("fusion_scores", "scores.get(product, 0) + ", "", "overwrites"),
    (
        "fusion_scores",
        "return scores",
        "return {p: s / sum(p in r for r in rankings) for p, s in scores.items()}",
        "average",
    ),
    ("fusion_scores", "(k + rank)", "rank", "never use k"),
    ("masked_loss", ".masked_fill(is_hidden, -torch.inf)", "", "Nothing is hidden"),
    ("masked_loss", "-torch.inf", "0", "A logit of 0"),
    ("masked_loss", " & ~is_own", "", "Keep the diagonal"),
    ("masked_loss", "/ temperature", "* temperature", "You multiply"),
    ("masked_loss", " / temperature", "", "never use the temperature"),
    ("masked_loss", "q @ d.T", "d @ q.T", "each product picks its query"),
    ("masked_loss", "torch.arange(len(q))", "torch.arange(len(q)), reduction='sum'", "Take the mean"),
    ("hard_negatives", " if row not in relevant", "", "is no negative"),
    ("hard_negatives", "-scores", "scores", "the easiest"),
    ("hard_negatives", "in order ", "in order[:k] ", "too few remain"),
]
OTHER_SLIPS = [
    ("cosine", "return dot", "dot", "returns nothing"),
    ("cosine", "dot / lengths", "abs(dot) / lengths", "Opposite vectors"),
    ("cosine", "dot / lengths", "[dot / lengths]", "values of shape [1], where one number is wanted"),
    ("cosine", "dot / lengths", "np.nan", "same direction"),
    ("cosine", "dot / lengths", "1.0", "right angle"),
    ("cosine", "a @ b", "a @ c", "NameError: name 'c' is not defined"),
    ("cosine", "    dot = ", "    a /= 2\n    dot = ", "changes an argument"),
    ("analogy", "not in (a, b, c)", "not in (a, c)", "may not be b"),
    ("analogy", "not in (a, b, c)", "not in (a, b)", "analogy is not right"),
    ("cbow_loss", "softplus(false_scores).sum()", "softplus(false_scores.sum())", "and not the scores"),
    ("cbow_loss", "softplus(false_scores).sum()", "softplus(false_scores).sum().item()", "no gradient"),
    ("cbow_loss", ".mean(dim=0)", ".detach().mean(dim=0)", "no gradient"),
    ("epsilon_greedy", "sum(-1, keepdim=True)", "sum()", "a total weight of its own"),
    ("edit_distance", "cost[i - 2][j - 2]", "cost[i - 1][j - 1]", "A swap"),
    ("kernel_counts", "torch.exp(", "np.exp(", "no gradient"),
    ("top_ad", "np.argsort(-scores)[:2]", "scores.argmax(), 1", "second highest score"),
]


@pytest.mark.parametrize(("name", "old", "new", "advice"), KNOWN_MISTAKES + OTHER_SLIPS)
def test_a_wrong_answer_is_told_what_is_wrong(name, old, new, advice):
    verdict = check(edited(name, old, new))
    assert not verdict and advice in verdict.message
    assert not graded(edited(name, old, new), name)


def test_an_answer_that_recites_the_shown_examples_earns_no_point():
    shown = ASSIGNMENTS["edit_distance"]
    recited = {example.arguments: shown.answer(*example.arguments) for example in shown.examples}

    def edit_distance(typed, word):
        return recited.get((typed, word), 1)

    assert check(edit_distance) and not graded(edit_distance, "edit_distance")


def test_a_script_sees_each_verdict(capsys):
    check(define("cosine", ""))
    check(lambda a, b: a @ b, "cosine")
    assert re.match(r"✓ cosine is right.*\n✗ cosine is not right yet", capsys.readouterr().out)


@pytest.mark.slow
def test_a_notebook_shows_a_verdict_once_wherever_check_is_called():
    cells = ["check(cosine)", "check(cosine)\npass", "verdict = check(cosine)", "verdict", "check(cosine);"]
    setup = "import numpy as np\nfrom lab.course import check\n" + SOLUTIONS["cosine"]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code) for code in [setup, *cells]])
    for cell in NotebookClient(notebook).execute().cells[1:]:
        assert [output.data["text/plain"][:17] for output in cell.outputs] == ["✓ cosine is right"], cell.source


def test_masking_the_cosines_in_place_of_the_bumps_is_told_apart():
    code = SOLUTIONS["kernel_counts"].replace(" * is_word[:, None]", "").replace("cosines[", "(cosines * is_word)[")
    assert "Mask after the exp" in check(define("kernel_counts", code)).message


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("cosine", "dot / lengths", "torch.tensor(dot / lengths, dtype=torch.float32)"),
        ("cbow_loss", "softplus(-true_score)", "-logsigmoid(true_score)"),
        ("kernel_counts", "cosines[:, :, None]", "cosines[..., None]"),
        ("kernel_counts", "cosines[:, :, None]", "cosines[..., : len(is_word)].unsqueeze(-1)"),
        ("past_rates", "return rates", "return np.array(rates)"),
        ("top_ad", "return winner, price", "return [int(winner), price]"),
        (
            "word_rates",
            "{word: clicked[word] / shown[word] for word in shown}",
            "pd.Series(clicked) / pd.Series(shown)",
        ),
    ],
)
def test_another_right_answer_passes(name, old, new):
    assert check(edited(name, old, new)).passed
    assert graded(edited(name, old, new), name).passed


def test_the_solution_for_edit_distance_agrees_with_rapidfuzz_beyond_the_examples():
    solution = define("edit_distance", SOLUTIONS["edit_distance"])
    rng = np.random.default_rng(0)
    for _ in range(200):
        typed, word = ("".join(rng.choice(list("abc"), rng.integers(7))) for _ in range(2))
        assert solution(typed, word) == OSA.distance(typed, word)


def test_a_verdict_shows_the_failing_example_as_text():
    verdict = check(lambda a, b: "<b>near</b>", "cosine")
    assert "a = [3.0, 4.0]\nb = [6.0, 8.0]\nexpected: 1.0\nyours:    '<b>near</b>'" in repr(verdict)
    assert "&lt;b&gt;near" in verdict._repr_html_() and "<b>" not in verdict._repr_html_()


def test_a_renamed_or_called_function_gets_a_clear_error():
    with pytest.raises(lab.LabError, match=r"Keep the function's name.*cbow_loss"):
        check(len)
    with pytest.raises(lab.LabError, match="without calling it"):
        check(0.5)
