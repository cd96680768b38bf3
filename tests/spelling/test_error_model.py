import random
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import OSA

from lab.spelling.error_model import SWAPPED, ErrorModel, align, generate


@pytest.mark.parametrize(
    ("misspelling", "word", "typed"),
    [
        ("cot", "cat", ["c", "o", "t"]),
        ("ct", "cat", ["c", "", "t"]),
        ("chat", "cat", ["c", "ha", "t"]),
        ("cats", "cat", ["c", "a", "ts"]),
        ("teh", "the", ["t", SWAPPED, None]),
    ],
)
def test_alignment(misspelling, word, typed):
    assert align(misspelling, word) == typed


@given(st.text("abcé", min_size=1, max_size=8), st.text("abcé", min_size=1, max_size=8))
def test_an_alignment_without_swaps_spells_the_misspelling(misspelling, word):
    typed = align(misspelling, word)
    assert len(typed) == len(word)
    assert SWAPPED in typed or "".join(typed) == misspelling


def test_errors_are_drawn_as_often_as_they_were_seen():
    errors = ErrorModel([("teh", "the")] * 30 + [("dhe", "the")] * 10)
    drawn = Counter(errors.misspell("the", 4000, random.Random(0)))
    # t becomes d a quarter of the time, and h swaps three quarters; the 3/16 left unchanged are drawn again.
    assert [drawn[typed] / 4000 for typed in ("teh", "deh", "dhe")] == pytest.approx([9 / 13, 3 / 13, 1 / 13], abs=0.02)


def test_the_longest_well_attested_context_decides():
    errors = ErrorModel([("sit", "set")] * 50 + [("bat", "bet")] * 50 + [("mut", "met")])
    assert set(errors.misspell("set", 50, random.Random(0))) == {"sit"}
    assert {"mit", "mat"} <= set(errors.misspell("met", 50, random.Random(0)))


def test_an_alphabet_without_pairs_gets_keyboard_slips():
    slips = ErrorModel([("teh", "the")]).misspell("привет", 300, random.Random(0))
    assert {OSA.distance(slip, "привет") for slip in slips} == {1}
    assert "аривет" in slips and "яривет" not in slips


def test_a_word_gets_the_root_of_its_count_less_real_words():
    errors = ErrorModel([("sit", "set")] * 50 + [("bat", "bet")] * 50)
    generated = generate(errors, ["set", "bet", "1999", "bat"], [26, 100, 100, 0], seed=0)
    assert generated == [("sit", 0)] * 5
