"""The Python API: a front, like the window and the command line, that only converts arguments and results."""
