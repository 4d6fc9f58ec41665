"""Which cells of a spreadsheet can be translated without changing what it computes, for Excel and OpenDocument."""
