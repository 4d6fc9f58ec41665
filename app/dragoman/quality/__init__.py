"""Rule checks, the risk model and its calibration."""
