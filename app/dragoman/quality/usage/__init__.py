"""The check of usage: a word that the memory, or the rest of the job, always translates otherwise."""
