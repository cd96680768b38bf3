"""The dashboard's navigation. `lab app` serves it, and so does `streamlit run app.py`."""

from lab.dashboard.frame import show

show(
    ("overview", "Overview", ":material/fact_check:"),
    ("map", "Map", ":material/map:"),
    ("neighborhoods", "Neighborhoods", ":material/hub:"),
    ("policy", "Context policy", ":material/swap_horiz:"),
    ("misspellings", "Misspellings", ":material/spellcheck:"),
    ("clicks", "Clicks", ":material/ads_click:"),
    ("search", "Search", ":material/search:"),
    ("train", "Train", ":material/model_training:"),
    ("your_data", "Your data", ":material/upload_file:"),
)
