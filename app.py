"""The dashboard's navigation. `lab app` serves it, and so does `streamlit run app.py`."""

from lab.dashboard.frame import show

show(
    ("neighborhoods", "Neighborhoods", ":material/hub:"),
    ("misspellings", "Misspellings", ":material/spellcheck:"),
    ("clicks", "Clicks", ":material/ads_click:"),
)
