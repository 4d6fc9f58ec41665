"""Work on files with no project: translating, checking, reporting, and reading them for their terms."""
