"""Train word vectors, and watch the loss fall."""

import pandas as pd
import streamlit as st

from lab.dashboard import tasks, uploads
from lab.dashboard.address import choice
from lab.dashboard.forms import text_column, train_form
from lab.dashboard.widgets import chart, heading, plain
from lab.embeddings.figures.training_charts import falling_loss
from lab.readers.text.corpora import NAMES


def losses() -> None:
    status = tasks.channel.status()
    if points := status.step.startswith("Training") and status.more.get("losses"):
        table = pd.DataFrame(points, columns=["done", status.step]).set_index("done")
        chart(
            falling_loss(table, "share of the training (%)"),
            f"{plain(status.step)}. The loss should fall fast, then level off. Each point is one noisy batch.",
        )
    else:
        st.container(border=True, height=340).caption(
            "Press Train, and the loss is drawn here as it falls. gensim's two methods report none."
        )


heading("Train", "Your own word vectors. Training goes on if you reload or leave this page.")
left, right = st.columns(2, gap="large")
with left:
    own = uploads.listed(uploads.CORPUS)
    about = "`demo` and `tiny` are on this machine; the others are downloaded. The page Your data takes your own."
    name = choice("Corpus", list(dict.fromkeys([*own, *NAMES])), "corpus", "demo", widget=st.selectbox, help=about)
    if name in NAMES:
        train_form(name, name)
    else:
        train_form(name, str(own[name]), text_column(own[name]))
with right:
    st.fragment(losses, run_every=1 if tasks.channel.is_busy() else None)()
