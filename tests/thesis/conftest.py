import pytest


@pytest.fixture
def deciding_row():
    """The row of an experiment's tables that one piece of one claim's evidence names."""

    def row(experiment, tables, claim=0, piece=0):
        evidence = experiment.claims[claim].evidence[piece]
        table = tables[evidence.table]
        rows = table.query(evidence.rows) if evidence.rows else table
        if evidence.reshape:
            rows = evidence.reshape(rows)
        return rows[(rows["model"] == evidence.model) & (rows["against"] == evidence.against)].iloc[-1]

    return row
