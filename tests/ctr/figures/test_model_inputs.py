import pandas as pd

from lab.ctr.figures.model_inputs import SEES, inputs_and_scores, who_sees_the_position

SUMMARY = pd.DataFrame({"model": ["felr", "soft-match", "no-text"], "auc": [0.7, 0.8, 0.6], "low": 0.5, "high": 0.9})


def test_the_sentence_follows_the_declarations():
    said = who_sees_the_position(["ceiling", "felr", "soft-match", "deep-word", "deep-word-pos", "encoder"])
    assert "seen by SoftMatch (ours), DeepWordPosMatch, Encoder, and not by FELR, DeepWordMatch." in said


def test_the_auc_within_positions_stands_beside_the_overall_one():
    positions = pd.DataFrame(
        {"model": ["felr"] * 3 + ["soft-match"] * 3, "auc": [0.8, 0.6, None, 0.7, 0.7, None], "clicks": [30, 10, 0] * 2}
    )
    table = inputs_and_scores(SUMMARY, positions)
    assert table[SEES].tolist() == ["text, position", "text", "position, categories"]
    assert table["AUC within positions"].tolist()[:2] == ["0.700", "0.750"]


def test_no_model_sees_a_position_that_the_log_lacks():
    assert inputs_and_scores(SUMMARY, pd.DataFrame())[SEES].tolist() == ["text", "text", "categories"]
