"""Work on files with no project: translating, checking and reporting."""
