"""Text PDFs, which are delivered as Word documents."""
