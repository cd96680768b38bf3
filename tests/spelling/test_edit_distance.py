import numpy as np
import pytest

from lab.spelling.edit_distance import closeness, closest_word

WORDS, COUNTS = ["from", "form", "farm", "sofa"], np.array([40, 30, 20, 10])


@pytest.mark.parametrize(("typed", "meant"), [("frm", "from"), ("fomr", "form"), ("famr", "farm"), ("sfoa", "sofa")])
def test_the_fewest_edits_win_and_then_the_most_frequent_word(typed, meant):
    assert closest_word(typed, WORDS, most_edits=2) == meant
    assert WORDS[closeness([typed], WORDS, COUNTS).argmax()] == meant


def test_a_spelling_too_far_from_every_word_stays():
    assert [closest_word("sooffa", WORDS, most_edits) for most_edits in (1, 2)] == ["sooffa", "sofa"]
