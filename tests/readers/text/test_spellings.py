from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import lab
from lab.embeddings.corpus.encoding import encode
from lab.embeddings.pretrained.vocabulary import everyday_counts
from lab.readers.files import read_text
from lab.readers.tables.opening import read_table
from lab.readers.text.corpora import find_corpus
from lab.spelling.language import frequencies, log_frequencies, spellings


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("crème brûlée torch™\ncheap lamp\n", "utf-8"),
        ("ÉCOLE\nÇÀ\n", "utf-8"),
        ("id,title\n1,żółta łódź\n2,książka kucharska\n3,świeże mięso\n", "cp1250"),
        ("id,title\n1,kırmızı gömlek\n2,çocuk ayakkabısı\n3,yağmurluk ve şemsiye\n", "cp1254"),
        ("id,title\n1,красная рубашка\n2,детская обувь\n", "cp1251"),
    ],
)
def test_a_file_reads_as_it_was_saved(text, encoding):
    Path("saved.txt").write_bytes(text.encode(encoding))
    assert read_text("saved.txt") == text


def test_a_table_as_a_corpus_has_its_quotes_and_entities_read():
    Path("shop.csv").write_text('"id","name"\n"1","Pipe 3\\" wide, 9\\""\n"2","Acme&#xAE; pen&notebook &amp; ink"\n')
    assert list(find_corpus("shop.csv", "name").lines()) == ['Pipe 3" wide, 9"', "Acme® pen&notebook & ink"]
    assert list(find_corpus(pd.DataFrame({"name": ["caf&eacute; &notes;", None]})).lines()) == ["café &notes;"]


def test_a_backslash_before_a_closing_quote_is_text():
    Path("paths.csv").write_text('id,name\n1,"C:\\shop\\"\n2,"D:\\"\n')
    assert read_table("paths.csv", ["name"])["name"].tolist() == ["C:\\shop\\", "D:\\"]


def test_lists_of_words_are_taken_as_given():
    given = [["usb_c", "New York", "c++", "=", "100%25", "é"], ["plain", "words"]]
    source = find_corpus([*given, "usb_c Cable"])
    assert list(encode(source.lines(), 1).sentences()) == [*given, ["usb", "c", "cable"]]
    assert len({find_corpus([text]).checksum for text in (["a b", "c"], ["a", "b c"], "a b c")}) == 3


def test_a_trained_model_knows_the_given_words():
    run = lab.train("skipgram", [["usb_c", "cable", "Hub"]] * 50, dim=4, epochs=1, sample=0, threads=1)
    assert set(lab.load(run).words) == {"usb_c", "cable", "Hub"}


def test_german_words_have_their_sharp_s():
    words = set(everyday_counts("de", 5000).index)
    assert len(words) == 5000
    assert words >= {"straße", "strasse", "groß", "weiß", "fußball", "außerdem", "maßnahmen", "spaß", "schließlich"}
    for word in ("dass", "wasser", "müssen", "fluss", "aussehen", "voraussetzung", "kreisstadt", "diesseits", "massiv"):
        assert spellings(word, "de") == [word]


@pytest.mark.parametrize(
    ("language", "word", "listed"),
    [("de", "straße", "strasse"), ("tr", "İstanbul".lower(), "istanbul"), ("el", "της", "τησ"), ("ro", "şi", "și")],
)
def test_a_word_has_the_frequency_of_its_folded_form(language, word, listed):
    assert log_frequencies([word], language)[0] == np.log(frequencies(language)[listed])


def test_turkish_capitals_find_their_words():
    words = everyday_counts("tr", 3000).index.tolist()
    vectors = lab.Vectors(words, np.ones((len(words), 2)))
    assert [words[vectors.row(word)] for word in ("İstanbul", "İSTANBUL", "Işık")] == ["istanbul", "istanbul", "ışık"]

    trained = lab.Vectors(["İzmir".lower(), "it", "ıt"], np.eye(3))
    assert [trained.row(word) for word in ("İzmir", "izmir", "IT")] == [0, 0, 1]
