"""Paragraphs that are made of formatted runs, as Office, OpenDocument and InDesign keep them."""
