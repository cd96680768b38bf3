"""One query through the whole lab, the main findings in plain words, and the thesis's claims against our results."""

from lab.dashboard.frame import is_complete, offer_training
from lab.dashboard.sections import finding_cards, live, scorecard
from lab.dashboard.widgets import heading

heading("Embedding Lab", "Word embeddings for web search and advertising, after B. Edizel's 2019 thesis")
fill_box = live.box()
if not is_complete():
    offer_training("The findings and the scorecard are ready. The live parts of each page need models on your machine.")
finding_cards.show()
scorecard.show()
fill_box()
