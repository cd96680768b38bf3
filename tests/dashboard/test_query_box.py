from pathlib import Path

from driving import open_page, text_of

from lab.dashboard.sections.words.query_box import marked
from lab.embeddings.api.querying import as_run


def test_changed_words_are_marked_and_the_users_text_stays_text():
    assert marked("Cheap lawnmower *2*", "Cheap lawn mower *2*") == (
        r"Cheap :gray[~~lawnmower~~] :green-background[**lawn mower**] \*2\*"
    )


def test_the_page_opens_with_a_box_whose_query_is_in_the_address():
    Path("shop.vec").write_text("cheap 1 0\nrestaurant 0 1\nguitar 1 1\n")
    as_run("shop.vec")
    app = open_page("misspellings")
    assert "**restaurant**" in text_of(app.markdown) and app.session_state["corrector"] == "shop"
    app.text_input(key="query").set_value("cheap giutar").run()
    linked = open_page("misspellings", **app.query_params)
    assert "cheap :gray[~~giutar~~] :green-background[**guitar**]" in text_of(linked.markdown)
    assert "Left as it is" in text_of(open_page("misspellings", query="cheap guitar").caption)
    assert "Type a query" in text_of(open_page("misspellings", query=" ").caption)


def test_the_box_prefers_a_retrofit_to_the_first_model(saved_runs):
    assert open_page("misspellings").session_state["corrector"] == "retrofit"
