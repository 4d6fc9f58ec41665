"""The SQLite file that holds projects, memories and glossaries."""
