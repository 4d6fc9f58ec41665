"""TRANSITION."""

from dragoman.operations.context import JobContext

Errand = JobContext
