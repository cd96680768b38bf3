import pytest

from lab.retrieval.lexical.analysis import Analyzer


@pytest.mark.parametrize(
    ("language", "text", "terms"),
    [
        ("en", "Crème Torches KLM-124, ¾ in", ["creme", "torch", "klm", "124", "3/4", "in", "klm124"]),
        ("en", "Men's Aqua™ 1¾ pipes", ["men", "aqua", "1", "3/4", "pipe"]),
        ("en", "C++ and C#", ["c++", "and", "c#", "c", "c"]),
        ("en", "1,000 bolts 1,5mm", ["1000", "bolt", "1.5", "mm", "5mm"]),
        ("de", "Große Häuser", ["gross", "haus"]),
        ("ru", "красные туфли", ["красн", "туфл"]),
        ("ko", "빨간 신발", ["빨간", "신발"]),  # Snowball has no Korean
    ],
)
def test_terms(language, text, terms):
    assert Analyzer(language).terms(text) == terms


def test_a_word_typed_without_its_accents_has_the_same_stem():
    assert Analyzer("en").terms("brulee jalapeno") == Analyzer("en").terms("Brûlée Jalapeño")
