"""The account review for a reader: its sentences, figures, web page and workbook."""
