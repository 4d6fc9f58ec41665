"""What a segment goes out under: its id, and check codes of the source and the target that were sent.

So a file needs no particular name or order to be read back, and what its reader left alone never undoes an edit.
"""

import re

REFERENCE = re.compile(r"(?<![\w-])(\d+)-([0-9a-f]{4})([0-9a-f]{8})(?![\w-])")
