"""The scorecard's terms, for a reader who is new to them."""

from collections.abc import Sequence

from lab.thesis.report.claims import Judged, as_table

HOW_TO_READ = (
    "Each line compares a model with its baseline: ✓ it is better, ✗ it is worse, ? we cannot tell. That takes a 95% "
    "interval clear of zero, and every training seed on the same side; with one seed it is provisional. A claim holds "
    "if all of its lines have ✓, and partly if some do. It doesn't hold if it has a ✗ and no ✓. All of this is at our "
    "scale, which is far smaller than the thesis's. The simple rival is what a skeptic would try first, and it may win."
)

# A model or a measure, as the tables name it -> its name for a reader, and what it is.
_TERMS = {
    "ρ": ("ρ", "how well the vectors' cosines rank pairs of words as people do. 1 is perfect, and 0 is chance."),
    "accuracy": ("accuracy", "the share of analogies, such as man : woman = king : ?, that are answered correctly."),
    "MRR@10": ("MRR@10", "1 if the word or product that was meant comes first, ½ if second, and 0 past the tenth."),
    "nDCG@10": ("nDCG@10", "how good a search's first ten hits are. 1 means the best products, in the best order."),
    "F1": ("F1", "here the share of words that get the right part of speech."),
    "AUC": ("AUC", "the chance that a clicked ad gets a higher score than an unclicked one. 0.5 is guessing."),
    "word2vec offsets": (
        "offsets",
        "how much a neighbor counts by its distance: equally (uniform), falling in a line (word2vec), or as one over "
        "the distance (harmonic).",
    ),
    "learned policy": (
        "fixed and learned policy",
        "word2vec weighs a word's neighbors by their distance alone. word2vec_π, our reconstruction, learns which "
        "ones matter. The harmonic window is a fixed policy with harmonic offsets.",
    ),
    "fixed policy": (
        "τ, s and lr",
        "settings of the learned policy. The higher the temperature τ is, the nearer it stays to the fixed policy. The "
        "cap s is the most by which it may multiply a neighbor's weight. lr is the learning rate, a step's size.",
    ),
    "subword": ("subword", "builds a word's vector from pieces of its spelling, as the library fastText does."),
    "moe": (
        "moe, or MOE",
        "Misspelling Oblivious Embeddings: subword, also trained to put a misspelling near its word. α is the share "
        "of that second aim in its training.",
    ),
    "moe-contrastive": (
        "moe-contrastive",
        "our variant of moe, where a misspelling must pick its word out of rivals. In its charts, r is the number of "
        "generated errors for each letter.",
    ),
    "retrofit": ("retrofit", "gives an unknown spelling the mean vector of the words that it may stand for."),
    "edit distance": ("edit distance", "corrects a word to the one that is fewest edits away, and then looks it up."),
    "deep-word": (
        "matchers",
        "the thesis's neural click models. DeepCharMatch reads characters, and DeepWordMatch pretrained word vectors. "
        "Those with Pos in their names also see the ad's position on the page.",
    ),
    "soft-match": ("SoftMatch", "corrects the query, and compares its words with the ad's by pretrained vectors."),
    "encoder": ("Encoder", "a frozen, pretrained sentence encoder and n-grams under a linear model."),
    "felr": ("FELR", "logistic regression on hand-made features of the query and the ad."),
    "search2vec": ("Search2Vec", "vectors for whole queries and ads, learned from search sessions."),
    "position alone": ("position alone", "predicts each position's average click rate, and reads no text."),
    "production": ("Production", "our stand-in for a search engine's model: boosted trees on past clicks and text."),
    "dwpp": ("DCP, DWP, DCPP, DWPP", "Production averaged with a Char, Word, CharPos or WordPos matcher."),
    "dwpp, stacked": ("stacked", "combined with fitted weights, in place of the plain average."),
    "no new pairs": (
        "new pairs",
        "ads that enter the auction for a query that they were not matched to. The marketplace is our reconstruction.",
    ),
    "analyzed BM25": (
        "BM25",
        "keyword search. It scores the words that a query shares with a product, the rare ones most. Analyzed BM25 "
        "also corrects spelling and ignores word endings, as most shops' search does.",
    ),
    "past clicks, then BM25": ("past clicks, then BM25", "lists what was clicked after this query, then keyword hits."),
    "two-tower": ("two-tower", "word vectors that learn from a shop's data to put a query near its products."),
    "blend": ("blend", "our index. It adds up BM25, the two-tower vectors, pretrained vectors and shared letters."),
    "reranker": (
        "reranker",
        "puts the blend's first hits in a new order, which it learns from people's grades. Its rival, the "
        "cross-encoder, is a pretrained transformer that reads a query and a product together.",
    ),
}


def terms_in(card: Sequence[Judged]) -> dict[str, str]:
    """Those that these claims use, each with its meaning."""
    used = set(as_table(card)[["measure", "model", "baseline", "rival"]].to_numpy().flat)
    used |= {name.partition(",")[0] for name in used}  # a variant needs its model explained
    return dict(explained for name, explained in _TERMS.items() if name in used)
