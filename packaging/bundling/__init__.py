"""The desktop build: a Python of its own with Dragoman's wheels installed, which runs from any folder."""
