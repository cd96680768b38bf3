"""English words that the app keeps off a projector unless asked. No such list is complete."""

import codecs
import re
from collections import Counter
from functools import cache

from lab.readers.text import wordnet

_LABELS = ("offensive", "obscene", "vulgar", "derogatory", "disparaging")
_GLOSS = re.compile(rf"\b({'|'.join(_LABELS)}) (term|name|word|slang)|ethnic slur")
# Those that WordNet lacks, or also gives a harmless sense. In ROT13, to spare the reader.
_MORE = (
    "shpx zbgureshpxre fuvg ohyyfuvg phag pbpx qvpx chffl ovgpu onfgneq juber fyhg nff nefr nffubyr gvg cvff gjng jnax "
    "avttre avttn arteb arterff avtebvq artebvq pbba puvax tbbx snt snttbg qlxr genaal ergneq fcnfgvp fdhnj zhynggb "
    "cbea cbeab cbeabtencul cbeabtencuvp encr encvfg qvyqb oybjwbo znfgheongr znfgheongvba betnfz cravf intvan nahf "
    "frzra"
)
# Slang from the web, which the everyday vocabulary has. These and the next take no ending but the plural's.
_SLANG = (
    "shpxva shpxre shpxrel shpxobl zbgureshpxvat zbgureshpxva fuvggl fuvggvat fuvgubyr fuvgurnq fuvgybnq fuvgfgbez "
    "fuvgfubj qvcfuvg ongfuvg ncrfuvg ohyyfuvggvat ovgpul fyhggl fxnax chffvrf qhzonff wnpxnff qbhpur qbhpuront "
    "jnaxre obyybpxf tbqqnza tbqqnzarq wvmm phz phzzvat phzfubg obare unaqwbo snc zvys obbo obbovrf gvggl gvggvrf "
    "ubeal ubbxre cbeauho cbeafgne uragnv oqfz rebgvpn ahqrf frkgvat tnatonat guerrfbzr phpxbyq phpx crqb yrfob "
    "furznyr zvqtrg cnxv xvxr fcvp"
)
# Genitals, sexual acts and sexual abuse. They are proper words, but an audience does not expect one beside `labtop`.
_INTIMATE = (
    "ynovn ynovhz ihyin ihyinr ihyiny ihyine ihyivgvf pyvg pyvgbevf pyvgbeny intvany intvavgvf ulzra chqraqn chqraqhz "
    "crevarhz cravyr cunyyhf cunyyvp tynaf sberfxva cerchpr fpebghz fpebgny grfgvpyr grfgvphyne grfgvf grfgrf travgny "
    "travgnyvn chorf chovp nany erpghz erpgny avccyr rwnphyngr rwnphyngrq rwnphyngvat rwnphyngvba znfgheongrq "
    "znfgheongvat betnfzvp betl betvrf pbvghf pbvgny pbchyngr pbchyngvba sryyngvb phaavyvathf sbercynl fbqbzl ohttrel "
    "orfgvnyvgl vaprfg vaprfghbhf encvat crqbcuvyr crqbcuvyvn cnrqbcuvyr cnrqbcuvyvn"
)
# WordNet knows these as slurs only, or takes them for a slur's inflections. Nearly always they mean no harm.
_HARMLESS = {"jerry", "mick", "mickey", "nance", "pom", "cocked", "cocking", "spikes", "spiked", "spiking"}
_ENDINGS = ("", "s", "es", "ed", "d", "ing", "er", "ers")


@cache
def offensive_words() -> frozenset[str]:
    """The words all of whose senses WordNet marks or describes as offensive, a few more, and their inflections."""
    senses = wordnet.sense_counts()
    marked: Counter[str] = Counter()
    for synset in wordnet.synsets(offensive=True, holding=[*wordnet.OFFENSIVE, *_LABELS, "slur"]):
        if synset.offensive or _GLOSS.search(synset.gloss):
            marked.update({lemma.lower() for lemma in synset.lemmas})
    stems = [word for word in marked if word.isalpha() and marked[word] == senses[word]]
    stems += codecs.decode(_MORE, "rot13").split()
    forms = {stem + ending for stem in stems for ending in _ENDINGS}
    inflected = {form for form in forms if form not in senses or form.endswith(("ing", "ed"))}
    listed = {word + ending for word in codecs.decode(f"{_SLANG} {_INTIMATE}", "rot13").split() for ending in ("", "s")}
    return frozenset({*stems, *inflected, *listed} - _HARMLESS)
