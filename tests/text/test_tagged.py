from dragoman.text.storage import pack_tags, unpack_text
from dragoman.text.tagged import Tag, TagKind, Text


def test_shown_text_parses_back():
    text = Text.parse("Press <1>Save<2/></1> now")
    assert (text.plain, str(text)) == ("Press Save now", "Press <1>Save<2/></1> now")


def test_text_that_looks_like_a_tag_stays_text_in_storage():
    text = Text.of(["a <1> b", Tag(TagKind.BREAK, 1, "tab"), "c"])
    assert unpack_text(text.plain, pack_tags(text)) == text


def test_a_break_keeps_words_apart():
    assert Text.of(["one", Tag(TagKind.BREAK, 1), "two", Tag(TagKind.ANCHOR, 2), "."]).spaced() == "one two."


def test_replacing_keeps_tags_around_the_new_text():
    assert str(Text.parse("a <1>1,5</1>00 kg<2/>").replaced(2, 7, "1.500")) == "a <1>1.500</1> kg<2/>"
