import json
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from sklearn.metrics import log_loss, roc_auc_score

import lab


def test_train_list_query_and_evaluate(cli, topic_file, topics):
    code, out, err = cli("train", "moe", topic_file, "--dim", 16, "--sample", 0, "--buckets", 5000, "--ngrams", "2-4")
    assert code == 0 and "100%" in err
    (listed,) = json.loads(cli("runs", "--json")[1])
    assert listed["path"] == out.strip() and listed["name"] in cli("runs")[1]

    found = json.loads(cli("neighbors", "topics-moe", "guitarr", "日本", "-k", 3, "--json")[1])
    assert found["日本"] == {"status": "unknown", "neighbors": []}
    assert found["guitarr"]["status"] == "composed"
    assert len({near["word"] for near in found["guitarr"]["neighbors"]} & set(topics["music"])) == 3
    assert "[bold]oboe (composed)" in cli("neighbors", "topics-moe", "[bold]oboe")[1]

    Path("typos.txt").write_text("guitarr->guitar\nbananna->banana\n")
    scores = pd.DataFrame(json.loads(cli("evaluate", "topics-moe", "--misspellings", "typos.txt", "--json")[1]))
    assert scores.query("metric == 'coverage@10'")["value"].tolist() == [1, 1]
    assert "ws353: 353 items" in cli("evaluate", "topics-moe")[1]


@pytest.mark.parametrize("suffix", [".csv", ".parquet"])
def test_simulate_split_train_predict_and_evaluate(cli, topic_run, suffix):
    log, earlier, later, scored = (name + suffix for name in ("log", "earlier", "later", "scored"))
    assert "2,000 simulated impressions" in cli("ctr", "simulate", "--out", log, "--searches", 500)[1]
    assert cli("ctr", "split", log, "--earlier", earlier, "--later", later)[0] == 0
    assert cli("ctr", "train", "deep-word-pos", earlier, "--out", "m", "--vectors", topic_run, "--epochs", 2)[0] == 0
    assert cli("ctr", "predict", "m", later, "--out", scored)[0] == 0

    read = pd.read_csv if suffix == ".csv" else pd.read_parquet
    rows = read(scored)
    pd.testing.assert_frame_equal(rows.drop(columns="predicted_ctr"), read(later))
    result = json.loads(cli("ctr", "evaluate", scored, "--score", "predicted_ctr", "position", "--json")[1])
    assert (result["impressions"], result["clicks"]) == (len(rows), rows["click"].sum())
    assert result["models"]["predicted_ctr"] == pytest.approx(
        {
            "auc": roc_auc_score(rows["click"], rows["predicted_ctr"]),
            "log_loss": log_loss(rows["click"], rows["predicted_ctr"]),
            "calibration": rows["predicted_ctr"].sum() / rows["click"].sum(),
        }
    )
    assert result["models"]["position"]["log_loss"] is None
    printed = cli("ctr", "evaluate", scored, "--earlier", earlier)[1]
    assert "simulated impressions" in printed and "Cumulative AUC by pair frequency" in printed


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("train skipgram missing.txt --out new", "missing.txt does not exist"),
        ("train skipgram empty.txt --out new", "is empty"),
        ("train skipgram picture.png --out new", "is a picture"),
        ("train skipgram few.txt --out new", "--min-count"),
        ("train skipgram list.txt --out new --min-count 1", "no word has a context"),
        ("train glove few.txt --out new", "Choose one of: skipgram"),
        ("train skipgram few.txt --dim 0", "--dim must be"),
        ("train skipgram few.txt --dim 10000000", "--dim must be"),
        ("train skipgram few.txt --lr nan", "--lr must be"),
        ("train skipgram few.txt --threads 0", "--threads must be"),
        ("train skipgram few.txt --device tpu", "--device must be"),
        ("train skipgram few.txt --device cuda:99", "not available"),
        ("train skipgram few.txt --alpha 0.1", "--alpha is a setting of moe"),
        ("train skipgram few.txt --offsets square", "Choose one of"),
        ("train subword few.txt --ngrams 6-3", "--ngrams must rise"),
        ("train subword few.txt --buckets 90000000", "past the limit"),
        ("train moe few.txt --alpha 1.5", "--alpha must be"),
        ("train moe few.txt --misspellings empty.txt", "is empty"),
        ("train skipgram few.txt --out mine", "is not a run"),
        ("train skipgram few.txt --out few.txt/run", "is a file"),
        ("neighbors nothing cat", "no run or file at or named nothing"),
        ("neighbors mine cat", "is not a run"),
        ("neighbors RUN cat -k 0", "--k must be"),
        ("evaluate RUN --similarity few.txt", "not a similarity set"),
        ("ctr simulate --out new.csv --searches 0", "--searches must be"),
        ("ctr simulate --out new.pdf", "must end in"),
        ("ctr train felr few.txt --out new", "no rows"),
        ("ctr train deep-char-pos log.csv --out new", "no column 'position'"),
        ("ctr train deep-char log.csv --vectors RUN", "--vectors is a setting of deep-word"),
        ("ctr train felr log.csv --epochs 3", "not of felr"),
        ("ctr train felr log.csv --column title", "--column takes"),
        ("ctr train felr log.csv --column title=Ad", "no column 'Ad'"),
        ("ctr predict RUN log.csv --out new.csv", "is a vectors run"),
        ("ctr split log.csv --earlier log.csv --later new.csv", "named twice"),
        ("ctr evaluate log.csv --score mine", "no column 'mine'"),
        ("ctr evaluate log.csv --score title", "line 2: 'x' in column 'title' is not a number"),
        ("ctr train deep-char log.csv --stack", "--stack is a setting of dcp"),
        ("ctr compare log.csv --out new", "too small"),
        ("ctr compare log.csv log.csv", "the training log again"),
        ("ctr compare log.csv --model bert", "no click model 'bert'"),
        ("ctr compare log.csv --tail 0.5", "must not be above"),
        ("ctr terms log.csv --out log.csv", "named twice"),
        ("retrofit few.txt --out new", "does not start with a word and its numbers"),
        ("retrofit RUN --steps 0", "--steps must be"),
        ("misspell few.txt --share 2 --out new.txt", "--share must be"),
        ("experiment nothing", "no experiment"),
        ("experiment offsets --text hello", "--text is a setting of the experiment sentence"),
        ("data fetch nothing", "no dataset"),
        ("export RUN new.pdf", "must end in"),
        ("train skipgram log.csv --column text", "no column 'text'. Its columns are: 'query'"),
        ("report --out new.pdf", "must end in .html"),
        ("report --out new.html --preset tiny", "lab experiment all"),
        ("runs --remove nothing", "No run is named nothing"),
        ("demo --preset huge", "no preset"),
        ("app --port 0", "--port must be"),
        ("notebooks few.txt", "is a file"),
    ],
)
def test_bad_input_exits_with_2_and_one_message_and_writes_nothing(cli, tmp_path, topic_run, command, message):
    Path("mine").mkdir()
    files = {
        "empty.txt": b"",
        "few.txt": b"so few words",
        "list.txt": b"a\nb\n",
        "picture.png": b"\x89PNG\0\0\0\r\0",
        "mine/a": b"a",
    }
    for name, content in (files | {"log.csv": b"query,title,click\na,x,1\nb,y,0\n"}).items():
        Path(name).write_bytes(content)
    code, out, err = cli(*(topic_run if word == "RUN" else word for word in command.split()))
    assert (code, out) == (2, "")
    assert message in err and len(err.strip().splitlines()) == 1
    assert not [*tmp_path.glob("*new*"), *tmp_path.glob("home/runs/*")]
    assert Path("mine/a").read_bytes() == b"a"


def test_querying_saved_vectors_imports_no_heavy_library(topic_run):
    script = (
        "import sys, lab, lab.cli; assert 'pandas' not in sys.modules;"
        "print(lab.neighbors(sys.argv[1], 'gitar').shape, {'torch', 'gensim', 'streamlit'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script, topic_run], text=True).strip() == "(10, 4) set()"


def test_no_public_name_is_hidden_by_a_module():
    modules = {path.stem for path in Path(lab.__file__).parent.iterdir()}
    assert not modules & set(lab.__all__)
    assert all(callable(getattr(lab, name)) for name in lab.__all__)
