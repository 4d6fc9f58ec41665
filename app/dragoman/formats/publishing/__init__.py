"""OpenDocument, InDesign, EPUB, PDF and web pages."""
