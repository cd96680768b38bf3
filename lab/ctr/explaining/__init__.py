"""Why a click model predicts what it does."""
