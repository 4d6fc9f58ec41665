"""From format 2 to 3: findings and dismissals, which were stored by their wording, get codes."""

import json
import re
import sqlite3
from functools import cache
from typing import Any

# Every message that formats 1 and 2 could hold. What a finding is about stands at each {}, and * is any other text.
# The first that fits decides. A code with ! is of a finding that only the making of a draft could see.
_MESSAGES = """
empty.target *
untranslated.all The source's words are left untranslated
untranslated.same The target is the same as the source
untranslated.unread! The model cannot read this*
untranslated.part '{}' is left untranslated
script.chinese '{}' is * Chinese
script.other *
language.other *
repetition.phrase '{}' is repeated * times in a row
repetition.stutter '{}' repeats itself
repetition.circles *
length.limit It has {} characters, and * fit
length.short It is much shorter*
length.long It is much longer*
length.unfinished! *
tags.surplus The tag {} is not in the source
tags.doubled The tag {} is there more than once
tags.hollow The tag {} encloses no text
tags.missing The tag {} (*) is missing
tags.missing The tag {} is missing
tags.place! Check the place of the tag for {}
tags.nesting *
placeholders.dropped! The model dropped or doubled {}
placeholders.missing {} is missing or changed
placeholders.added {} is not in the source
placeholders.order *
codes.missing {} is missing or changed
symbols.missing The symbol {} is missing
symbols.leftover {} is a leftover of the model
numbers.missing The number {} is missing
numbers.added The number {} is not in the source
numbers.word '{}' has become '{}'
numbers.code {} should stay as it is
numbers.value {} should be written *: {} is another value
numbers.format {} should be written *
numbers.scale-lost {} has lost its millions or billions
numbers.scale-added {} is in millions or billions*
numbers.minus {} has lost its minus sign
numbers.unit {} is in {} in the source, and in {} here
terms.missing The term '{}' should be left as it is
terms.missing The term '{}' should be '{}'
terms.forbidden The term '{}' is forbidden*
terms.seldom The term '{}' is * times in the source*
formality.address '{}' is *, and the brief asks*
variant.word '{}' is not usual in *
patterns.unchecked The pattern '{}' *was not checked*
patterns.own {}
brackets.unpaired The bracket {} has no partner
brackets.missing *
quotes.unpaired A quotation mark has no partner
quotes.style *
spacing.double There are two spaces in a row
spacing.surplus This space is too many
spacing.missing A space is missing after this mark
spacing.before-mark * has no space before '{}'
spacing.at-start There is a space at the start
spacing.at-end There is a space at the end
spacing.missing-at-start The source's space at the start is missing
spacing.missing-at-end The source's space at the end is missing
spacing.french French has a no-break space * '{}'
punctuation.opening '{}' needs an opening *
punctuation.width '{}' should be a full-width mark
punctuation.end *
doubled.word '{}' is there twice
spelling.word '{}' is not in the dictionary
consistency.targets The same source is also translated as '{}'
consistency.sources The same translation also stands for '{}'
risk.doubtful “{}” is doubtful.
risk.doubtful “{}” may be a * error.
risk.omitted “{}” may be left out.
risk.high *
match.reference! This repeats a reference document*
match.unmet! *
memory.conflict! The memory has more than one*
memory.variant! The match is from another regional variant
memory.reverse! *
drafting.scraps! *
"""


def give_codes(connection: sqlite3.Connection) -> None:
    """Convert the segments, and their earlier states that undo would bring back."""
    query = "SELECT id, findings, dismissed FROM segments WHERE findings != '[]' OR dismissed != '[]'"
    converted = [(*_converted(*packed), segment_id) for segment_id, *packed in connection.execute(query).fetchall()]
    connection.executemany("UPDATE segments SET findings = ?, dismissed = ? WHERE id = ?", converted)
    query = """
        SELECT rowid, json_extract(content, '$.findings') AS findings, json_extract(content, '$.dismissed') AS dismissed
        FROM step_rows WHERE table_name = 'segments' AND (findings != '[]' OR dismissed != '[]')
    """
    converted = [(*_converted(*packed), row_id) for row_id, *packed in connection.execute(query).fetchall()]
    statement = "UPDATE step_rows SET content = json_set(content, '$.findings', ?, '$.dismissed', ?) WHERE rowid = ?"
    connection.executemany(statement, converted)


def _converted(findings: str, dismissed: str) -> tuple[str, str]:
    new: list[list[Any]] = []
    for check, severity, message, *spans in json.loads(findings):
        code, about, from_drafting = _coded(check, message)
        new.append([code, severity, message, *spans, about, from_drafting])
    keys = [_coded(check, message)[:2] for check, message in json.loads(dismissed)]
    return json.dumps(new, ensure_ascii=False), json.dumps(keys, ensure_ascii=False)


def _coded(check: str, message: str) -> tuple[str, str, bool]:
    for code, pattern in _patterns(check):
        if found := pattern.fullmatch(message):
            return code.rstrip("!"), " ".join(found.groups()), code.endswith("!")
    return f"{check}.other", message, False


@cache
def _patterns(check: str) -> list[tuple[str, re.Pattern[str]]]:
    lines = (line.split(" ", 1) for line in _MESSAGES.splitlines() if line.startswith(f"{check}."))
    return [
        (code, re.compile(re.escape(message).replace(r"\{\}", "(.*?)").replace(r"\*", ".*?"), re.DOTALL))
        for code, message in lines
    ]
