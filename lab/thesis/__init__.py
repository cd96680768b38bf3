"""The thesis's experiments, their report and the demo. They use the library, which knows nothing of them."""
