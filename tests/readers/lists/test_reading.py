import gzip
from itertools import combinations
from pathlib import Path

import pytest

import lab
from lab.readers.lists import codespell
from lab.readers.lists.analogy_lists import read_analogies
from lab.readers.lists.misspelling_lists import read_misspellings
from lab.readers.lists.similarity_lists import read_similarity
from lab.readers.text import wordnet
from lab.readers.text.corpora import find_corpus
from lab.readers.text.tokens import tokenize
from lab.storage.paths import bundled


def saved(text):
    Path("list.txt").write_text(text, encoding="utf-8")
    return "list.txt"


@pytest.mark.parametrize(
    "text",
    [
        "teh,the\nhte,the\ncafe,café\n",
        "teh the\n\nHTE  The\ncafe café\nteh the\n",
        "My typos\nCorrection;Misspelling\nthe;teh\nthe;hte\ncafé;cafe\n",
        "teh->the\nhte -> the,\ncafe->café\n",
        "the: teh, hte\ncafé: cafe\n",
        "$the\nteh\nhte\n$café\ncafe\n",
    ],
)
def test_misspellings_in_every_form(text):
    assert read_misspellings(saved(text)).to_numpy().tolist() == [["teh", "the"], ["hte", "the"], ["cafe", "café"]]


@pytest.mark.parametrize(
    "text",
    [
        "# note\ncat\ttiger\t7.5\nnull\tnan\t2\na\tb\t0.25\n",
        "Ratings\nWord 1;Word 2;Mean\ncat;tiger;7,5\n;;\nnull;nan;2\na;b;0,25\n",
        ",w1,w2,score\n0,cat,tiger,7.5\n1,null,nan,2\n2,a,b,0.25\n",
        "score,w1,w2\n7.5,cat\u00a0,tiger\n2,null,nan\n0.25,a,b\n",
        "cat:tiger:7.5\rnull:nan:2\ra:b:0.25\r",
    ],
)
def test_similarity_in_every_form(text):
    assert read_similarity(saved(text)).to_numpy().tolist() == [
        ["cat", "tiger", 7.5],
        ["null", "nan", 2],
        ["a", "b", 0.25],
    ]


@pytest.mark.parametrize("text", [": family\nman woman king queen\n", "a,b,c,d\nman,woman,king,queen\n"])
def test_analogies_in_every_form(text):
    assert read_analogies(saved(text))[list("abcd")].to_numpy().tolist() == [["man", "woman", "king", "queen"]]


@pytest.mark.parametrize(
    ("read", "text", "message"),
    [
        (read_similarity, "a,b,1\nc,d,high\ne,f,2\n", "line 2: expected two words and a rating"),
        (read_similarity, "a,b,1\nc,d,3\ne,f,2\ncat,,6\n", "line 4: expected two words and a rating"),
        (read_similarity, "teh,the\n", "not a similarity set"),
        (read_analogies, "e f g h\na b c\n", "line 2: expected four words"),
        (read_misspellings, "teh,the\nhte\nthw,the\n", "line 2: expected a misspelling"),
        (read_misspellings, "This is a page of prose.\n", "not a list of misspellings"),
    ],
)
def test_bad_lists_name_the_cause(read, text, message):
    with pytest.raises(lab.LabError, match=message):
        read(saved(text))


@pytest.mark.parametrize(
    ("read", "text"),
    [
        (read_similarity, "word1,word2,score\ncat,dog,high\na,b,1\nc,d,2\ne,f,3\n"),
        (read_analogies, ": family\nboy girl brother\nman woman king queen\n"),
    ],
)
def test_a_broken_first_row_is_reported(read, text):
    with pytest.warns(lab.LabWarning, match="line 2 is not"):
        read(saved(text))


def test_built_in_sets_are_whole():
    assert [len(read_similarity("ws353")), len(read_similarity("simlex999"))] == [353, 999]
    assert len(read_analogies("google-analogies")) == 19_544


def test_codespells_parts_share_no_word():
    for first, second in combinations(map(codespell.part, codespell.PARTS), 2):
        assert min(len(first), len(second)) > 5000
        assert not {right for _, right in first} & {right for _, right in second}
        assert not {wrong for wrong, _ in first} & {wrong for wrong, _ in second}


def test_wordnet_is_joined_across_its_files_and_leaves_out_marked_offensive_senses():
    nouns = {synset.offset: synset for synset in wordnet.synsets("n")}
    assert 82_000 < len(nouns) < 82_115  # WordNet 3.0 has 82,115
    assert all(len(offset) == 8 and offset.isdigit() for offset in nouns)
    assert "05526713" not in nouns
    assert (nouns["00001930"].lemmas, nouns["00001930"].hypernyms) == (["physical entity"], ["00001740"])


def test_a_corpus_may_be_a_folder_of_plain_and_compressed_files(tmp_path):
    (folder := tmp_path / "texts").mkdir()
    (folder / "a.txt").write_text('<doc id="1" url="x" title="y">\nOne, two!\n</doc>', encoding="utf-16")
    (folder / "b.txt.gz").write_bytes(gzip.compress("Größe\r\nfour".encode()))
    (folder / ".DS_Store").write_bytes(b"\0\1")
    assert list(map(tokenize, find_corpus(folder).lines())) == [["one", "two"], ["größe"], ["four"]]


@pytest.mark.parametrize(
    ("read", "name"),
    [(read_analogies, "analogies.txt"), (read_similarity, "similarity.csv"), (read_misspellings, "misspellings.csv")],
)
def test_a_readers_own_table_is_read_back_unchanged(read, name):
    table = read(bundled("data") / name)
    assert read(table).equals(table)
    assert read(saved(table.to_csv(index=False))).equals(table)
