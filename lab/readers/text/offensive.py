"""English words that the app keeps off a projector unless asked. No such list is complete."""

import codecs
import re
from collections import Counter
from functools import cache

import jellyfish

from lab.readers.text import wordnet

_LABELS = ("offensive", "obscene", "vulgar", "derogatory", "disparaging")
_GLOSS = re.compile(rf"\b({'|'.join(_LABELS)}) (term|name|word|slang)|ethnic slur")
# Those that WordNet lacks, or also gives a harmless sense. In ROT13, to spare the reader.
_MORE = (
    "shpx zbgureshpxre fuvg ohyyfuvg phag pbpx qvpx chffl ovgpu onfgneq juber fyhg nff nefr nffubyr gvg cvff gjng jnax "
    "avttre avttn arteb arterff avtebvq artebvq pbba puvax tbbx snt snttbg qlxr genaal ergneq fcnfgvp fdhnj zhynggb "
    "cbea cbeab cbeabtencul cbeabtencuvp encr encvfg qvyqb oybjwbo znfgheongr znfgheongvba betnfz cravf intvan nahf "
    "frzra puvanzna xnssve pbpxfhpxre znzzl furral juberfba cncvfg ohatubyr"
)
# Slang from the web, which the everyday vocabulary has. These and the next take no ending but the plural's.
_SLANG = (
    "shpxva shpxre shpxrel shpxobl zbgureshpxvat zbgureshpxva fuvggl fuvggvat fuvgubyr fuvgurnq fuvgybnq fuvgfgbez "
    "fuvgfubj qvcfuvg ongfuvg ncrfuvg ohyyfuvggvat ovgpul fyhggl fxnax chffvrf qhzonff wnpxnff qbhpur qbhpuront "
    "jnaxre obyybpxf tbqqnza tbqqnzarq wvmm phz phzzvat phzfubg obare unaqwbo snc zvys obbo obbovrf gvggl gvggvrf "
    "ubeal ubbxre cbeauho cbeafgne uragnv oqfz rebgvpn ahqrf frkgvat tnatonat guerrfbzr phpxbyq phpx crqb yrfob "
    "furznyr zvqtrg cnxv xvxr fcvp ovgpuva ohyyfuvggrq ohyyfuvggre pyhfgreshpx pbpxfhpxvat qvpxyrff qvpxjnq qhzoshpx "
    "qhzofuvg snttl shpxnoyr shpxra shpxsnpr shpxgneq shpxjvg tnlcbea tbofuvgr wvmmrq yvogneq zvaqshpx zbgunshpxn "
    "zbgureshpx zhgunshpxn fuvgont fuvgsnprq fuvgubhfr fuvgcbfg fuvgcbfgvat fuvggrq fuvggvre fuvggvrfg fuvggva "
    "fbabsnovgpu fhzovgpu gneq lbhcbea puvanzra"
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
_HARMLESS |= {"dirt", "dirts", "monies", "pouf", "poufs", "puss"}  # These only sound like one.
_ENDINGS = ("", "s", "es", "ed", "d", "ing", "er", "ers")
# How a word is respelled: a double letter once, or an ending as it sounds.
_RESPELLINGS = ((r"(.)\1", r"\1"), ("(er|a)$", "ah"), ("(er|a)$", "az"), ("y$", "ie"), ("ie$", "y"), ("ot$", "it"))
_SHORTEST_RESPELLED = 5  # letters. A shorter word's respelling is too often another word.


@cache
def offensive_words() -> frozenset[str]:
    """The words all of whose senses WordNet marks or describes as offensive, a few more, and their inflections.

    Their other spellings count too, even one that has a harmless sense as well.
    """
    senses = wordnet.sense_counts()
    marked: Counter[str] = Counter()
    synonyms = []
    for synset in wordnet.synsets(offensive=True, holding=[*wordnet.OFFENSIVE, *_LABELS, "slur"]):
        if synset.offensive or _GLOSS.search(synset.gloss):
            synonyms.append({lemma.lower() for lemma in synset.lemmas})
            marked.update(synonyms[-1])
    stems = [word for word in marked if word.isalpha() and marked[word] == senses[word]]
    stems += codecs.decode(_MORE, "rot13").split()
    slang = codecs.decode(f"{_SLANG} {_INTIMATE}", "rot13").split()
    slang += _other_spellings({*stems, *slang} - _HARMLESS, synonyms, senses)
    forms = {stem + ending for stem in stems for ending in _ENDINGS}
    inflected = {form for form in forms if form not in senses or form.endswith(("ing", "ed"))}
    listed = {word + ending for word in slang for ending in ("", "s")}
    return frozenset({*stems, *inflected, *listed} - _HARMLESS)


def _other_spellings(words: set[str], synonyms: list[set[str]], senses: Counter[str]) -> set[str]:
    """WordNet's synonyms that sound the same as one of the words, and respellings that are no other word."""
    found = set()
    for lemmas in synonyms:
        sounds = {jellyfish.metaphone(word) for word in lemmas & words}
        found |= {lemma for lemma in lemmas if lemma.isalpha() and jellyfish.metaphone(lemma) in sounds}
    respelled = {re.sub(old, new, word) for word in words for old, new in _RESPELLINGS}
    found |= {word for word in respelled if len(word) >= _SHORTEST_RESPELLED and word not in senses}
    return (found - words) | {word.removesuffix("y") + "ies" for word in words if word.endswith("y")}
