"""A translator who never stops: it confirms one segment after another, and prints each once it is acknowledged."""

import itertools
import sys

from dragoman.library.database import Library
from dragoman.projects.edits.editing import confirm
from dragoman.projects.filtering import segment_ids
from dragoman.projects.project import find_project
from dragoman.text.tagged import Text
from dragoman_messages.errors import DragomanError

name, share, shares, *limit = sys.argv[1:]
if limit:
    import resource

    resource.setrlimit(resource.RLIMIT_FSIZE, (int(limit[0]),) * 2)
try:
    with Library() as library:
        ids = segment_ids(library, find_project(library, "job").id)[int(share) :: int(shares)]
        for number, segment_id in enumerate(itertools.cycle(ids)):
            confirm(library, segment_id, Text(f"{name} {number}"))
            print(segment_id, name, number, flush=True)
except DragomanError as error:
    sys.exit(str(error))
