"""Tables of any subject: delimited text, Excel, JSON Lines and Parquet."""
