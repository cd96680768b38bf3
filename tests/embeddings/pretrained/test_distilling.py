import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import wordfreq
from safetensors.numpy import load_file, save_file

import lab
from lab.embeddings.pretrained.distilling import distill_job, more_vectors
from lab.embeddings.pretrained.encoder import DEFAULT_ENCODER, MULTILINGUAL_ENCODER, Encoder, EncoderUnavailableError
from lab.embeddings.pretrained.vocabulary import everyday_counts, merged_counts
from lab.readers.lists import codespell
from lab.spelling import common_typos
from lab.storage.runs import open_run


def one_by_one(folder, words):
    """The mean of BERT's last layer, with no batches and no sentence-transformers."""
    from transformers import AutoModel, AutoTokenizer

    model, tokenizer = AutoModel.from_pretrained(folder), AutoTokenizer.from_pretrained(folder)
    states = [model(**tokenizer(word, return_tensors="pt")).last_hidden_state[0] for word in words]
    return np.array([state.mean(0).detach().numpy() for state in states])


def test_a_vector_is_the_encoders_output_less_the_mean(tiny_encoder):
    run = open_run(lab.distill(tiny_encoder, "run", words=60))
    vectors = lab.load("run")
    outputs = one_by_one(tiny_encoder, vectors.words)
    assert vectors.words[:3] == wordfreq.top_n_list("en", 3) and len(vectors.words) == 60
    assert np.allclose(vectors.matrix, outputs - outputs.mean(0), atol=1e-5)
    assert np.allclose(run.array("mean"), outputs.mean(0), atol=1e-5) and run.facts["language"] == "en"


def test_a_corpus_adds_its_words_and_only_those_are_encoded(tiny_encoder, monkeypatch):
    base = lab.load(lab.distill(tiny_encoder, words=60))
    encoded, encode = [], Encoder.encode
    monkeypatch.setattr(Encoder, "encode", lambda self, words, progress: encoded.extend(words) or encode(self, words))
    table = pd.DataFrame({"id": [1, 2, 3], "title": ["The DeWalt drill", "dewalt", "dewalt dcd771"]})
    table.to_csv("catalog.csv", index=False)
    more = lab.load(lab.distill(tiny_encoder, words=60, corpus="catalog.csv", column="title"))
    assert encoded == ["dewalt", "dcd771", "drill"] and more.words[:2] == ["dewalt", "the"]
    assert np.array_equal(more.lookup(base.words), base.matrix)
    expected = one_by_one(tiny_encoder, ["dewalt"])[0] - one_by_one(tiny_encoder, base.words).mean(0)
    assert np.allclose(more.vector("dewalt"), expected, atol=1e-5)


def test_counts_are_the_mean_of_both_frequencies():
    counts = merged_counts(pd.Series({"the": 60_000_000, "of": 20_000_000}), pd.Series({"drill": 3, "the": 1}))
    assert list(counts.items()) == [("drill", 375_000_000), ("the", 155_000_000), ("of", 10_000_000)]


def test_common_typos_go_and_brands_stay():
    words = set(everyday_counts("en", 40_000).index)
    assert len(words) == 40_000
    assert not words & {"definately", "recieve", "teh", "thier", "seperate", "00", "don't"}
    assert words >= {"hulu", "lyft", "tumblr", "flickr", "netflix", "dota", "mp3", "form", "colour", "decoded"}


def test_no_test_list_chooses_the_typos():
    assert not set(common_typos._corrections()) & {typo for typo, _ in codespell.part("codespell-test")}


def test_another_language_has_its_own_words_and_a_multilingual_encoder(tiny_encoder):
    assert distill_job().recipe.inputs["encoder"] == DEFAULT_ENCODER
    assert distill_job(encoder="all-MiniLM-L6-v2").recipe == distill_job().recipe
    assert distill_job(language="de").recipe.inputs["encoder"] == MULTILINGUAL_ENCODER
    with pytest.warns(lab.LabWarning, match="cannot read"):
        assert "της" in lab.load(lab.distill(tiny_encoder, language="el", words=30)).words


def test_a_changed_folder_is_another_encoder_and_a_damaged_one_is_named(tiny_encoder, cli):
    copy = Path(shutil.copytree(tiny_encoder, "copy"))
    assert distill_job(encoder=copy).recipe.key == distill_job(encoder=tiny_encoder).recipe.key
    (copy / "model.safetensors").write_bytes(b"cut short")
    assert distill_job(encoder=copy).recipe.key != distill_job(encoder=tiny_encoder).recipe.key
    code, _, err = cli("distill", copy)
    assert code == 2 and "cannot be loaded" in err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "hub cannot be reached"),
        (["./missing"], "does not exist"),
        (["."], "holds no encoder"),
        (["not a name"], "neither a folder nor a name"),
        (["--language", "english"], "There is no language 'english'"),
        (["--words", "0"], "--words must be"),
        (["--corpus", "missing.txt"], "does not exist"),
        (["--column", "title"], "--corpus"),
    ],
)
def test_bad_input_gets_one_line(cli, arguments, message):
    code, out, err = cli("distill", *arguments)
    assert code == 2 and not out and message in err and len(err.strip().splitlines()) == 1


def test_the_real_encoder_knows_everyday_words():
    try:
        run = lab.distill(words=1500, corpus=["sneakers shoes netflix hulu"])
    except EncoderUnavailableError:
        pytest.skip("needs the Hugging Face hub")
    assert lab.neighbors(run, ["sneakers", "netflix"], k=1)["word"].tolist() == ["shoes", "hulu"]


@pytest.mark.parametrize("misnamed", ["", "layer.0.output.dense.bias"])
def test_a_folder_with_misnamed_weights_is_refused(tiny_encoder, misnamed):
    file = Path(shutil.copytree(tiny_encoder, "copy")) / "model.safetensors"
    weights = {f"my.{name}" if misnamed in name else name: array for name, array in load_file(file).items()}
    save_file(weights, file, {"format": "pt"})
    with pytest.raises(lab.LabError, match="missing or misnamed"):
        lab.distill("copy", words=20)


def test_a_folder_without_its_tokenizer_is_refused(tiny_encoder):
    shutil.copytree(tiny_encoder, "copy", ignore=shutil.ignore_patterns("tokenizer*", "vocab*"))
    with pytest.raises(lab.LabError, match="tokenizer's files are missing"):
        lab.distill("copy", words=20)


def test_a_folder_needs_no_pooler(tiny_encoder):
    file = Path(shutil.copytree(tiny_encoder, "copy")) / "model.safetensors"
    save_file({name: array for name, array in load_file(file).items() if "pooler" not in name}, file, {"format": "pt"})
    assert np.allclose(Encoder(str(file.parent.resolve())).encode(["a"]), one_by_one(tiny_encoder, ["a"]), atol=1e-5)


def test_e5_gets_its_prefix(tiny_encoder):
    plain = lab.distill(tiny_encoder, words=20)
    run = open_run(lab.distill(shutil.copytree(tiny_encoder, "e5-small-v2"), words=20))
    outputs = one_by_one(tiny_encoder, [f"query: {word}" for word in [*lab.load(plain).words, "dewalt"]])
    expected = outputs - outputs[:-1].mean(0)
    assert np.allclose(lab.load(run.path).matrix, expected[:-1], atol=1e-5)
    assert np.allclose(more_vectors(run, ["dewalt"]), expected[-1:], atol=1e-5)


def test_an_encoder_in_sentence_transformers_home_needs_no_hub(tiny_encoder, monkeypatch):
    repository = Path("models/models--tests--tiny")
    shutil.copytree(tiny_encoder, repository / "snapshots" / ("0" * 40))
    (repository / "refs").mkdir()
    (repository / "refs" / "main").write_text("0" * 40)
    monkeypatch.setenv("SENTENCE_TRANSFORMERS_HOME", str(repository.parent.resolve()))
    assert np.allclose(Encoder("tests/tiny").encode(["a"]), one_by_one(tiny_encoder, ["a"]), atol=1e-5)
