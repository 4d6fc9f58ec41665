"""TRANSITION."""

from dragoman.quality.checks import most_worth_fixing

gravest = most_worth_fixing
