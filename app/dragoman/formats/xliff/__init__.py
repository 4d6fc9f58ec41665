"""Bilingual files: XLIFF, its vendors' dialects and their packages."""
