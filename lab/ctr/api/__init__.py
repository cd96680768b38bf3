"""The public functions for click logs and click models. `lab` itself exports them."""
