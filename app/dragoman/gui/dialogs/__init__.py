"""Dialogs and managers. Each is imported when it is first opened."""
