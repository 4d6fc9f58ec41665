"""Aligning past translations in the window."""
