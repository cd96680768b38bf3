"""The playground says what it did with the typed text."""

import pytest
from driving import charts, open_page, text_of

from lab.dashboard.sections.playground import MOST_ADS

ADS = "Green tea | Loose leaves\nWater bottles | Of steel\nGarden hose"


def playground(**address):
    return open_page("clicks", view="Playground", **address)


@pytest.mark.parametrize("ad", ["0", "1", "2", "17"])
def test_the_marked_row_is_the_ad_in_the_chart(saved_runs, ad):
    app = playground(matcher="FELR", query="cold water", ads=ADS, ad=ad)
    table = app.dataframe[0].value
    marked = table.loc["▶"]
    assert marked["ad"] == (table["ad"].iloc[0] if ad == "17" else int(ad))
    assert f"“{marked['title']}” gets {marked['predicted']:.1%}" in charts(app)[0]["layout"]["title"]["text"]


@pytest.mark.parametrize(("model", "sees_position"), [("DeepCharMatch", False), ("DeepWordPosMatch", True)])
def test_only_a_model_that_sees_position_speaks_of_it(saved_runs, model, sees_position):
    app = playground(matcher=model, query="where can i buy some cold water", ads="Green tea")
    assert ("at the top position" in app.dataframe[0].proto.columns) == sees_position
    assert "Cut from the query" in text_of(app.caption) and "water”" in text_of(app.caption)
    assert charts(app)[0]["layout"]["xaxis"]["ticktext"][-3:] == ["water", "Green", "tea"]


def test_no_ad_is_dropped_in_silence(saved_runs):
    app = playground(matcher="FELR", ads="\n".join(f"ad {number}" for number in range(MOST_ADS + 2)))
    assert len(app.dataframe[0].value) == MOST_ADS
    assert f"of your {MOST_ADS + 2} ads" in text_of(app.warning) and f"“ad {MOST_ADS}”" in text_of(app.warning)


@pytest.mark.parametrize("box", ["query", "ads"])
def test_a_new_text_marks_the_best_ad_again(saved_runs, box):
    app = playground(matcher="FELR", ads=ADS)
    last = app.dataframe[0].value["ad"].iloc[-1]
    app = playground(matcher="FELR", ads=ADS, ad=str(last))
    (app.text_input if box == "query" else app.text_area)(key=box).set_value("tea\nwater\nhose").run()
    assert app.dataframe[0].value.index[0] == "▶" and "ad" not in app.query_params


def test_ads_of_one_title_are_told_apart_and_one_without_a_word_is_not_ranked(saved_runs):
    app = playground(matcher="FELR", ads="Tea | Green\n???\nTea | Black\nHose")
    assert sorted(app.dataframe[0].value["title"]) == ["1. Tea | Green", "2. Tea | Black", "Hose"]
    assert "“???”" in text_of(app.warning)
    assert "needs a word" in text_of(playground(matcher="FELR", query="???").info)
