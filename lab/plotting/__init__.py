"""What all figures share: one theme, one style a model, and numbers as text."""
