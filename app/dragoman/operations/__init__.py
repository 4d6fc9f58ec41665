"""A typed function for each thing that a user does. The window, the command line and the Python API all call these."""
