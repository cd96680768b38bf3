import json
from pathlib import Path

import pandas as pd
import pytest

import lab
from lab.readers.lists.named import restore_accents
from lab.readers.text import conllu
from lab.readers.text.corpora import find_corpus
from lab.readers.text.tokens import tokenize
from lab.readers.text.webpages import fragment_text, paragraphs


def conllu_line(number, word, tag):
    return "\t".join([number, word, "_", tag, *"______"]) + "\n"


CONLLU = (
    "# sent_id = 1\n"
    + conllu_line("1-2", "Thecat", "_")
    + conllu_line("1", "The", "DET")
    + conllu_line("2", "cat", "NOUN")
    + conllu_line("2.1", "unspoken", "VERB")
    + conllu_line("3", "sat", "VERB")
    + "\n"
    + conllu_line("1", "Café", "NOUN")
    + conllu_line("2", "open", "ADJ")
)
FILES = {
    "plain": "The cat sat\nCafé open",
    "wikiextractor": '<doc id="1" url="u" title="Title">\nThe cat sat\n\nCafé open\n</doc>\n',
    "wikiextractor json": json.dumps({"id": "1", "title": "Title", "text": "The cat sat\nCafé open"}) + "\n",
    "mediawiki": """<mediawiki xmlns="urn:export"><siteinfo><sitename>Name</sitename></siteinfo>
        <page><ns>0</ns><revision><text>The [[Felis|cat]] sat{{cite|book}}\nCafé '''open'''</text></revision></page>
        <page><ns>0</ns><redirect title="x"/><revision><text>#REDIRECT [[x]]</text></revision></page>
        <page><ns>1</ns><revision><text>Talk</text></revision></page></mediawiki>""",
    "tei": """<?xml version="1.0"?><TEI xmlns="urn:tei"><teiHeader><p>Header</p></teiHeader><text><body><div>
        <p>The <hi>c</hi>at<note>A note</note>
        sat</p><p>Café<lb/>op<lb break="no"/>en</p></div></body></text></TEI>""",
    "conllu": CONLLU,
    "html": """<!-- saved --><!DOCTYPE html><html><head><title>Title</title><style>p {margin: 0}</style></head>
        <body><h1>The <b>c</b>at
        sat</h1><script>let p = "<p>code</p>"</script><p class="last">Caf&eacute;&nbsp;op&shy;en</body></html>""",
    "subrip": "1\n00:00:01,000 --> 00:00:02,500\n{\\an8}<i>The cat\nsat</i>\n2\n0:00:03,0 --> 0:00:04,0\nCafé open",
    "webvtt": "WEBVTT\n\nNOTE a note\n\nintro\n00:01.000 --> 00:02.000 align:start\n<v Ann>The cat sat\n\n"
    "00:03.000 --> 00:04.000\nCaf&eacute; <00:03.500>open\n",
}


@pytest.mark.parametrize("kind", FILES)
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_every_format_gives_the_running_text(kind, ending):
    Path("corpus").write_text(FILES[kind], encoding="utf-8-sig", newline=ending)
    lines = filter(None, map(tokenize, find_corpus("corpus").lines()))
    assert list(lines) == [["the", "cat", "sat"], ["café", "open"]]


@pytest.mark.parametrize("kind", ["mediawiki", "tei", "wikiextractor json"])
def test_a_cut_off_file_is_refused(kind):
    Path("corpus").write_text(FILES[kind][:-12], encoding="utf-8")
    with pytest.raises(lab.LabError, match="cut off"):
        list(find_corpus("corpus").lines())


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("<TEI><text><body>" + "<hi>" * 5_000 + "deep" + "</hi>" * 5_000 + "</body></text></TEI>", "too deeply"),
        ('<?xml version="1.0"?><rss><item>News</item></rss>', "XML, but neither TEI"),
        ("{\\rtf1\\ansi Some words}", "an RTF document"),
        ("%PDF-1.4\n1 0 obj", "a PDF"),
    ],
    ids=["deep", "xml", "rtf", "pdf"],
)
def test_markup_that_is_not_read_is_refused_by_name(content, message):
    Path("corpus").write_text(content)
    with pytest.raises(lab.LabError, match=message):
        list(find_corpus("corpus").lines())


def test_conllu_keeps_the_tags_of_the_spoken_words():
    assert [s.tags for s in conllu.sentences(CONLLU, "file")] == [["DET", "NOUN", "VERB"], ["NOUN", "ADJ"]]
    with pytest.raises(lab.LabError, match="line 2"):
        conllu.sentences("# text\n1 The _ DET", "file")


def test_lost_accents_are_restored_from_the_most_frequent_spelling():
    pairs = pd.DataFrame({"first": ["citta", "si"], "second": ["nuovo", "peru"], "rating": [1, 2]})
    restored = restore_accents(pairs, ["si", "città", "sì", "citta", "perù"])
    assert restored.to_numpy().tolist() == [["città", "nuovo", 1], ["si", "perù", 2]]


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ("<style>p > a {color: olive}</style><P>A <b>b</b>ag<br>for&nbsp;R&amp;D</p>", "A bag for R&D"),
        ('<!-- a <note> --><o:p>Mug</o:p><img src="a.png?x&y"><li>tall<li>white<br />', "Mug tall white"),
        ("<p>Lead <USB-C to VGA> &notepad &lt;b&gt; &amp;lt;</p>", "Lead <USB-C to VGA> &notepad <b> &lt;"),
        *((same, same) for same in ["Size <S> or <M or >XL", "<A to B> &copy", "1 < 2 <!-- 3", "a<b", ""]),
    ],
)
def test_only_real_tags_and_entities_leave_a_cell(cell, text):
    assert fragment_text(cell) == text


def test_an_empty_title_in_xhtml_hides_no_text():
    assert paragraphs('<html><head><title/><script src="a"/></head><p>one</p>two</html>') == ["one", "two"]
