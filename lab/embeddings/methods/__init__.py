"""The ways to train word vectors, a file each. To add one, write its file and list its class here."""

from typing import Any

from lab.checks import check_choice, flag
from lab.embeddings.methods.baselines import GensimFastText, GensimWord2Vec
from lab.embeddings.methods.declaration import Method
from lab.embeddings.methods.fasttext import FastText
from lab.embeddings.methods.moe import MOE
from lab.embeddings.methods.moe_contrastive import ContrastiveMOE
from lab.embeddings.methods.skipgram import SkipGram
from lab.embeddings.methods.word2vec_pi import Word2VecPi
from lab.errors import LabError

METHODS: dict[str, type[Method]] = {
    method.name: method
    for method in (SkipGram, FastText, Word2VecPi, MOE, ContrastiveMOE, GensimWord2Vec, GensimFastText)
}
MethodLike = str | Method | type[Method]


def configure(method: MethodLike, **settings: Any) -> Method:
    """A method, given by its name, its class or an instance, with these settings. None means not given.

    Another method's setting is an error. `misspellings` is only checked for that, since it is an input.
    """
    if isinstance(method, str):
        check_choice("method", method, tuple(METHODS))
        method = METHODS[method]
    if isinstance(method, type) and issubclass(method, Method):
        method = method()
    if not isinstance(method, Method):
        raise LabError(f"A method is a name, such as 'skipgram', or a subclass of lab.SkipGram. This is {method!r}.")

    for name, value in sorted(settings.items()):
        owners = [other.name for other in METHODS.values() if other.takes(name)]
        if value is not None and owners and not method.takes(name):
            raise LabError(f"{flag(name)} is a setting of {', '.join(owners)}, not of {method.name}.")
    settings.pop("misspellings", None)
    return method.with_settings(**settings)
