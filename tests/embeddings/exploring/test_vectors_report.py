import pytest

import lab


@pytest.mark.slow
def test_a_report_takes_runs_of_vectors(topic_run, topic_file, cli, tmp_path):
    lines = [[*line.split(), "<b>bold"] for line in topic_file.read_text().splitlines()]
    other = lab.train("skipgram", lines, "other", dim=8, sample=0, epochs=1, threads=1)
    assert cli("report", "--out", "a.html", "--run", other, "--run", topic_run, "--no-scorecard")[0] == 0
    page = (tmp_path / "a.html").read_text(encoding="utf-8").partition("<body>")[2]
    assert "31 words, 8 dimensions" in page and "Where they disagree" in page and "too few words" in page
    vectors = lab.load(topic_run)
    assert any(", ".join(vectors.neighbors(word, 6)["word"]) in page for word in vectors)
    assert "<b>bold" not in page and str(tmp_path) not in page
