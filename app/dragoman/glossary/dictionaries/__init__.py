"""Dictionaries that the user adds, to look words up in without a network."""
