from itertools import pairwise
from xml.sax.saxutils import escape

import pytest

from dragoman.text.sentences import split
from dragoman.text.spans import Spans
from dragoman.text.splitting_rules import parse_rules
from dragoman.text.tagged import Tag, TagKind, Text
from dragoman_messages.errors import DragomanError
from tests.support import shared_files


def srx(languages, cascade="yes"):
    sets = "".join(
        f'<languagerule languagerulename="{pattern}">'
        + "".join(
            f'<rule break="{breaks}"><beforebreak>{escape(before)}</beforebreak><afterbreak>{after}</afterbreak></rule>'
            for breaks, before, after in rules
        )
        + "</languagerule>"
        for pattern, rules in languages.items()
    )
    maps = "".join(f'<languagemap languagepattern="{pattern}" languagerulename="{pattern}"/>' for pattern in languages)
    body = f"<body><languagerules>{sets}</languagerules><maprules>{maps}</maprules></body>"
    return f'<srx xmlns="http://www.lisa.org/srx20" version="2.0"><header cascade="{cascade}"/>{body}</srx>'.encode()


def marked(data, plain, language="en"):
    starts = parse_rules(data)(plain, language)
    return "|".join(plain[start:end] for start, end in pairwise([0, *starts, len(plain)]))


def test_game_text_can_have_one_segment_a_line():
    rules = parse_rules(srx({".*": [("yes", r"\n", "")]}))
    spans = Spans(Text.of(["Run. Now!", Tag(TagKind.BREAK, 1, "line break"), "and hide"]))
    assert [str(spans.segment(span)) for span in split(spans, "en", rules)] == ["Run. Now!", "and hide"]


def test_the_first_rule_that_matches_decides():
    rules = [
        ("yes", r"etc\.", r"\sThe"),
        ("no", r"\b(?i)(etc|fig)\.", r"\s"),
        ("yes", r"[.:]+", r"\s"),
        ("no", ":", ""),
    ]
    assert marked(srx({".*": rules}), "FIG. A etc. B etc. The end: no.. so") == "FIG. A etc. B etc. |The end: |no.. |so"


@pytest.mark.parametrize(
    ("language", "cascade", "result"),
    [("de", "yes", "a; |b: |c"), ("de", "no", "a; |b: c"), ("fr", "no", "a; b: |c")],
)
def test_languages_choose_their_rules(language, cascade, result):
    data = srx({"DE[-_]DE": [("yes", ";", "")], ".*": [("yes", ":", "")]}, cascade)
    assert marked(data, "a; b: c", language) == result


def test_a_language_without_rules_is_split_as_usual():
    assert marked(srx({"ja.*": [("yes", "、", "")]}), "One. Two.") == "One. |Two."


def test_javas_patterns_are_understood():
    rules = [("no", r"(\w)\1\.", ""), ("no", r"(x)(y)\2\.", ""), ("yes", r"\Q*+\E|\x{2E}", r"\h[\p{L}&amp;&amp;[^b]]")]
    assert marked(srx({".*": rules}), "aa. c xyy. c xy. b*+ c. d") == "aa. c xyy. c xy. b*+ |c. |d"


def test_an_abbreviation_list_adds_to_the_usual_rules():
    data = "# Ours\r\nGeräteabt.\r\nallg. Geschäftsbed., Pos\r\n".encode("utf-16")
    plain = "Die Geräteabt. Nord kennt allg. Geschäftsbed. Der Firma. Dr. Abel nicht."
    assert marked(data, plain, "de") == plain.replace("Dr.", "|Dr.")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "holds no abbreviations"),
        (b"<tmx/>", "not an SRX file"),
        (b"<srx>", "not well-formed"),
        (srx({".*": [("no", "ok", ""), ("no", "(etc", "")]}), r"rule '\(etc' is not a valid pattern"),
    ],
)
def test_bad_rules_are_refused_with_the_cause(data, message):
    with pytest.raises(DragomanError, match=message):
        marked(data, "One.")


@pytest.mark.parametrize("path", shared_files("srx/*"))
def test_real_rule_files_work_in_the_main_languages(path):
    rules = parse_rules(path.read_bytes())
    assert rules("Das sagt Dr. Abel heute! Wir gehen.", "de")[-1] == 25
    for language in ("en", "fr", "es", "it", "nl", "pl", "ru", "sv", "fi", "cs", "ca", "ja", "zh", "th"):
        assert rules("One", language) == []


def test_a_line_of_no_break_spaces_in_a_list_is_blank():
    assert parse_rules("Geräteabt.\n\u00a0\n".encode())("Die Geräteabt. Nord. Gut.", "de") == [21]
