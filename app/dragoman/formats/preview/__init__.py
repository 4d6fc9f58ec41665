"""How a document looks, as blocks that the window can draw. docs/reference/preview.md has the design."""
