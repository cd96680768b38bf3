import pytest
from driving import open_page, text_of

from lab.dashboard import uploads
from lab.storage.paths import bundled


@pytest.mark.slow
def test_the_recommended_rows_are_ticked_and_no_harmful_one(monkeypatch):
    uploads.keep(next(iter(uploads.KINDS)), "terms.csv", (bundled("data") / "search-terms.csv").read_bytes())
    app = open_page("your_data", kind="Click log", terms="Campaigns")
    (negatives,) = (table.value for table in app.dataframe if "negative keyword" in table.value)
    ticked = negatives[negatives["upload"]]
    assert 0 < len(ticked) < len(negatives) and set(ticked["what it would block"]) == {"Blocks no converting query."}
    assert f"Add {len(ticked)} negative keywords" in text_of(app.markdown)
    assert any("campaign" in table.value for table in app.dataframe) and not app.warning

    monkeypatch.setattr("streamlit.data_editor", lambda rows, **_: rows.assign(upload=True))  # the analyst ticks all
    app.run()
    assert any(f"negatives: {len(negatives)}," in button.label for button in app.get("download_button"))
    assert "would block a converting query" in text_of(app.warning)
