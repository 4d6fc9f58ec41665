"""TRANSITION: import these from dragoman.operations.editor.marks."""

from dragoman.operations.editor.marks import Line, Look, Mark, of_errors, of_findings, tracked, whole

__all__ = ["Line", "Look", "Mark", "of_errors", "of_findings", "tracked", "whole"]
