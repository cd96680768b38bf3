"""The thesis's claims against our results, and the report that holds them."""
