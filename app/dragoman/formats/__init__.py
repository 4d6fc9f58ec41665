"""Document formats: read units from a file, and write translations back into it."""
