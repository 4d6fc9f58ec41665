"""Aligning a document with its past translation, sentence by sentence, to make memory entries."""
