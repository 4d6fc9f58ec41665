"""The analysis itself, also for functions that LibreOffice, the judge in test_recalculation.py, does not know."""

import pytest

from dragoman.formats.document import UnfitError
from dragoman.formats.spreadsheets.areas import Area, Site, area_of
from dragoman.formats.spreadsheets.book import Book, Formula
from dragoman.formats.spreadsheets.cells import NO_TEXT, Cell, CellIndex
from dragoman.formats.spreadsheets.dependencies import Dependencies

TEXTS = {"A1": "Ant", "A2": "Bee", "B1": "One", "B2": "Two", "C1": "Bee", "D9": "Label"}


def analysed(*formulas, book=None, is_open_formula=False, texts=TEXTS):
    """The formulas stand in F1, F2 and so on."""
    cells = {address: Cell(area_of(address, "s"), text, holder=address) for address, text in texts.items()}
    places = [area_of(f"F{row}", "s") for row in range(1, len(formulas) + 1)]
    computed = [
        (Cell(place, flow=NO_TEXT), Formula(text, Site.of(place), is_open_formula))
        for place, text in zip(places, formulas, strict=True)
    ]
    dependencies = Dependencies(book or Book(["r", "s", "t"]), list(cells.values()), computed)
    dependencies.decide()
    return dependencies, cells


def staying(*formulas, **options):
    return " ".join(address for address, cell in analysed(*formulas, **options)[1].items() if cell.stays)


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("_xlfn.XLOOKUP(C1,A:A,B:B)", ""),
        ("_xlfn.XLOOKUP(C1,A:A,B:B,,-1)", "A1 A2 C1"),
        ("_xlfn.XMATCH(C1,A:A,0,2)", "A1 A2 C1"),
        ('LEN(_xlfn.XLOOKUP("Ant",A:A,B:B))', "A1 B1 B2"),
        ("_xlfn._xlws.SORT(A1:B2,2)", "B1 B2"),
        ("_xlfn.SORTBY(A1:A2,B1:B2)", "B1 B2"),
        ('_xlfn._xlws.FILTER(A1:A2,B1:B2="Two")', "B2"),
        ("_xlfn.LET(_xlpm.x,A1,_xlpm.y,A2,LEN(_xlpm.x)&_xlpm.y)", "A1"),
        ("_xlfn.MAP(A1:A2,_xlfn.LAMBDA(_xlpm.x,LEN(_xlpm.x)))", "A1 A2"),
        ('_xlfn.SWITCH(A1,"Ant",B1,"Cow",B2,C1)', "A1"),
        ('_xlfn.TEXTJOIN(", ",TRUE,A:A)', ""),
        ("MyMacro(B1)", "B1"),
        ("HYPERLINK(A1,A2)", "A1"),
        ('CELL("filename",A1)', ""),
        ("MONTH(A1&1)", "A1"),
        ('COUNTIF(A:A,"???")', "A1 A2"),
        ('COUNTIF(A:A,">B")', "A1 A2"),
        ('COUNTIF(A:A,">="&G1)', ""),
        ('COUNTIF(A:A,"*"&C1&"*")', "A1 A2 C1"),
        ('A1="<none>"', ""),
        ("VLOOKUP(C1,[1]Prices!A:B,2,0)", "C1"),
        ("LEN(r:t!B1)+LEN('S'!B2)+LEN(t!A1)", "B1 B2"),
        ("SUM(LEN(A1:INDEX(B:B,2)))", "A1 A2 B1 B2"),
        ("SUM(LEN(OFFSET($A$2,0,0,COUNTA(A:A))))", "A2"),
        ('LEN(INDIRECT("B"&ROW()))', "B1 B2"),
        ('LEN(INDIRECT("\'"&G1&"\'!D9"))', "D9"),
        ("LEN(INDIRECT(ADDRESS(G1,G2)))", "A1 A2 B1 B2 C1 D9"),
        ("(" * 500 + "A1" + ")" * 500, "A1"),
        ('LEN(A1,"', "A1"),
    ],
    ids=lambda value: value[:50],
)
def test_what_must_stay(formula, expected):
    assert staying(formula) == expected


@pytest.mark.parametrize(
    ("settings", "formula", "expected"),
    [
        ({}, "COUNTIF([.A1:.A2];[$s.$C$1])", ""),
        ({"has_regular_expressions": True}, 'COUNTIF([.A1:.A2];"B.e")', "A1 A2"),
        ({"matches_whole_cells": False}, "COUNTIF([.A1:.A2];[.C1])", "A1 A2 C1"),
        ({}, "SUM('Label')", "D9"),
        ({}, "MATCH([.C1];['file:///a.ods'#$s.A1:.A9];0)", "C1"),
    ],
)
def test_open_formula(settings, formula, expected):
    assert staying(formula, book=Book(["s"], **settings), is_open_formula=True) == expected


def test_a_circle_and_a_long_chain_are_followed():
    assert staying("IF(F2,F2,A1)", "F1", *(f"F{row}" for row in range(2, 3000)), "LEN(F3000)") == "A1"


def test_a_range_that_grows_by_a_row_is_not_walked_again():
    index, passed = CellIndex(Cell(Area("s", row, 1, row, 1)) for row in range(1, 1001)), {}
    assert max(len(list(index.within(Area("s", 1, 1, row, 1), passed))) for row in range(1, 1001)) == 2


def test_compared_cells_stay_equal_and_stay_different():
    dependencies, cells = analysed("MATCH(C1,A:A,0)")
    dependencies.translate(cells["A2"], "Biene")
    assert cells["C1"].target == "Biene"
    with pytest.raises(UnfitError, match="tell this cell from “Bee”"):
        dependencies.translate(cells["A1"], "biene")
    dependencies.translate(cells["B1"], "Biene")


def test_cells_that_are_only_tested_may_become_alike():
    dependencies, cells = analysed('COUNTIF(A:A,"Cow")')
    for address in ("A1", "A2"):
        dependencies.translate(cells[address], "Insekt")
    with pytest.raises(UnfitError, match="a formula looks for this wording"):
        dependencies.translate(cells["A1"], "cow")
