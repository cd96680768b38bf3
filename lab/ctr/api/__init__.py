"""The public functions for click logs and click models. `lab` itself exports them.

A table is a path or a DataFrame. `columns` maps the lab's column names to the table's.
"""
