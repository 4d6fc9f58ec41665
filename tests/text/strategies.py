"""Random texts with well-nested tags, numbered from 1."""

from hypothesis import strategies as st

from dragoman.text.tagged import Tag, TagKind, Text

PIECES = ["Word", "word ", " ", ". ", "? ", "Mr. ", "\n", "\t", "。", "語", '"', "(", ")", "1", "<1/>", "&", "😀"]
LONE = [(TagKind.CONTENT, "field"), (TagKind.BREAK, "tab"), (TagKind.BREAK, "line break"), (TagKind.ANCHOR, "note")]


@st.composite
def texts(draw):
    parts, opened, count = [], [], 0
    steps = st.sampled_from([*PIECES, *LONE, *[(TagKind.OPEN, "bold"), None] * 4])
    for step in draw(st.lists(steps, min_size=5, max_size=40)):
        if isinstance(step, str):
            parts.append(step)
        elif step:
            count += 1
            parts.append(Tag(step[0], count, step[1]))
            opened += [parts[-1]] if parts[-1].is_paired else []
        elif opened:
            parts.append(opened.pop().as_kind(TagKind.CLOSE))
    return Text.of([*parts, *(tag.as_kind(TagKind.CLOSE) for tag in reversed(opened))])


@st.composite
def units(draw):
    """A text, and those of its pairs that may be divided."""
    text = draw(texts())
    return text, {tag.number for tag in text.tags if tag.kind is TagKind.OPEN and draw(st.booleans())}


def appearance(text, divisible):
    """Each character and each tag that cannot be divided, with the pairs around it."""
    shown, opened = [], []
    for part in text.parts():
        if isinstance(part, Tag) and part.kind is TagKind.CLOSE:
            opened.remove(part.number)
        elif isinstance(part, Tag) and part.kind is TagKind.OPEN:
            opened.append(part.number)
        if isinstance(part, str):
            shown += [(character, frozenset(opened)) for character in part]
        elif part.number not in divisible:
            shown.append((str(part), frozenset(opened)))
    return shown
