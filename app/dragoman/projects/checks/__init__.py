"""Findings, risks and flags on a project's segments."""
