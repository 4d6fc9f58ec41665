"""Backs up, restores and purges the project "secret", and dies at the given SQL statement of that work."""

import itertools
import os
import sqlite3
import sys

from dragoman.library import backups
from dragoman.library.database import Library
from dragoman.projects import purging

statements, connect = itertools.count(1), sqlite3.connect


def doomed(*arguments, **options):
    connection = connect(*arguments, **options)
    connection.set_trace_callback(lambda _: next(statements) == int(sys.argv[1]) and os._exit(9))
    return connection


sqlite3.connect = doomed
with Library() as library:
    backup = backups.back_up(library)
backups.restore(library.folder, backup)
with Library() as library:
    purging.purge(library, purging.plan_project_purge(library, "secret"))
print(next(statements))
