"""The Python twin of each command. `lab` itself exports them."""
