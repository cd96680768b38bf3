"""Figures and tables of click models' results."""

import lab.ctr.models.registry  # noqa: F401  It registers the models' styles.
from lab.plotting.styles import GRAY, STYLES, Style

STYLES.update({"ceiling": Style(GRAY, "x", dash="dash"), "position alone": Style(GRAY, "x", dash="dot")})
