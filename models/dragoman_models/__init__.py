"""The catalogue, language codes, downloads, conversion and hardware."""
