"""Rebuilds the trained part of the risk model, and its calibration. See README.md here."""
