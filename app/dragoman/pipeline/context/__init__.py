"""Drafting a segment in the light of its document: its neighbours, the sentence before, and the form of address."""
