"""Numbers that have changed places, and titles that were left untranslated."""

import pytest

from dragoman.glossary.concepts import Term, TermStatus
from dragoman.glossary.editing import add_term
from dragoman.glossary.matching import Terminology
from dragoman.glossary.store import create_glossary
from dragoman.library.database import Library
from tests.quality.test_checks import findings, table

NUMBERS = """
numbers.swapped | de | Take 2 tablets every 8 hours. | Nehmen Sie 8 Tabletten alle 2 Stunden.
numbers.swapped | de | Take 2 tablets every 8 hours. | Alle 2 Stunden 8 Tabletten einnehmen.
numbers.swapped | fr | Pay within 30 days, for 12 months. | Payez sous 12 jours, pendant 30 mois.
numbers.swapped | de | Tighten 4 bolts to 25 kPa. | 25 Schrauben mit 4 kPa anziehen.
numbers.swapped | de | The price rose from 10 to 20. | Der Preis stieg von 20 auf 10.
numbers.swapped | ru | It holds 10–20 bottles. | Вмещает 20–10 бутылок.
numbers.swapped | ja | Take 2 tablets every 8 hours. | 2時間ごとに8錠を服用します。
numbers.order | de | Plug cable 3 into socket 5. | Kabel 5 in Buchse 3 stecken.
- | de | Take 2 tablets every 8 hours. | Alle 8 Stunden 2 Tabletten einnehmen.
- | de | Dissolve 5 mg in 10 ml. | In 10 ml 5 mg auflösen.
- | de | In 2019 we sold 40 pumps. | Wir verkauften 40 Pumpen im Jahr 2019.
- | de | It is due on 03/14/2024. | Es ist am 14/03/2024 fällig.
- | zh | It opens on 5 March 2024. | 它于2024年3月5日开放。
"""
TITLES = """
untranslated.title | de | Safety Instructions
untranslated.title | de | Overview
untranslated.title | de | GETTING STARTED
untranslated.title | fr | 2.1 Settings
untranslated.title | de en | Allgemeine Hinweise
- | fr | Instructions
- | de | Microsoft Word
- | de | New York
- | de | Bank of America
untranslated.title | de | Table of Contents
- | de | John Smith
- | de | PowerShell
- | de | Status
- | de | END
- | de | Quick Clean™
"""


def codes(*arguments, **options):
    found = findings(*arguments, **options)
    return " ".join(each.code for each in found if each.check in ("numbers", "untranslated")) or "-"


@pytest.mark.parametrize(("expected", "languages", "source", "target"), table(NUMBERS))
def test_numbers_that_have_changed_places(expected, languages, source, target):
    assert codes(source, target, languages) == expected


@pytest.mark.parametrize(("expected", "languages", "title"), table(TITLES))
def test_a_title_that_is_left_as_it_is_is_told_from_a_name(expected, languages, title):
    assert codes(title, title, languages) == expected


def test_a_name_that_the_glossary_keeps_is_no_untranslated_title():
    with Library() as library:
        glossary = create_glossary(library, "Names").id
        add_term(library, glossary, Term("Safety Guard", "en", TermStatus.DO_NOT_TRANSLATE), None)
        assert codes("Safety Guard", "Safety Guard") == "untranslated.title"
        assert codes("Safety Guard", "Safety Guard", terminology=Terminology(library, [glossary], "en", "de")) == "-"
