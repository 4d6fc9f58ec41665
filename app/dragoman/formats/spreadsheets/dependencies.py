"""Decides which cells must stay as they are, and refuses the translations that would change a result.

A cell whose wording a formula reads (LEN, LEFT, a sorted lookup) stays. Cells that are only compared are gathered into
groups. In a group, a cell that matches a formula's own text stays, and the others may become anything that leaves each
comparison as it was: equal cells get one translation, and different cells get different ones.
"""

import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase

from dragoman.formats.document import UnfitError
from dragoman.formats.spreadsheets.areas import Area
from dragoman.formats.spreadsheets.book import Book, Formula
from dragoman.formats.spreadsheets.cells import NO_TEXT, Cell, CellIndex, Computed, DisjointSets, Flow
from dragoman.formats.spreadsheets.tracing import FormulaTracer
from dragoman.text.words import has_letters
from dragoman_messages.message import Message

LONGEST_KEY = 255  # Excel's lookups and criteria give an error for a longer one

_MONTH = r"jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|(?:sept|nov|dec)ember|october"
_NUMBER = re.compile(rf"true|false|(?=.*\d)(?:[\W\d]|{_MONTH}|sep|oct|nov|dec|[ap]m|(?<=\d)e(?=[-+\d]))*+")
_OPERATOR = re.compile(r"<>|[<>]=?|=|")
_WILDCARD = re.compile(r"^[<>=]|[*?~]")
_EXPRESSION = re.compile(r"^[<>=]|[.^$*+?(){}\[\]|\\]")
_PASSES = 4


@dataclass(eq=False)
class _Group:
    """Cells that are compared, with each other or with the same texts."""

    is_fixed: bool = False  # they are compared with something that cannot be foreseen
    is_linked: bool = False  # cells are compared with cells
    constants: set[str] = field(default_factory=set)
    patterns: set[str] = field(default_factory=set)  # as fnmatch takes them
    cells: dict[str, list[Cell]] = field(default_factory=dict)  # by what each says now, as it is compared

    def matches(self, text: str) -> bool:
        forms = {_comparable(text), text.casefold()}
        return _comparable(text) in self.constants or any(fnmatchcase(f, each) for f in forms for each in self.patterns)


class _Search:
    """Finds the typed cells and the strings that flows lead to through other formulas, passing each cell once."""

    def __init__(self, index: CellIndex) -> None:
        self.cells: set[Cell] = set()
        self.sets = DisjointSets()  # each origin, with all that it leads to
        self.others: list[tuple[Hashable, str | Computed]] = []  # each with an origin that leads to it
        self._index = index
        self._passed: dict[int, dict[int, int]] = {}
        self._areas: dict[Area, Hashable] = {}

    def follow(self, flow: Iterable[Area | str | Computed], origin: Hashable = None) -> None:
        waiting = list(flow)
        while waiting:
            if not isinstance(leaf := waiting.pop(), Area):
                self.others.append((origin, leaf))
            elif leaf in self._areas:
                self._join(self._areas[leaf], origin)
            else:
                for cell in self._index.within(leaf, self._passed):
                    self._areas[leaf] = cell
                    self._join(cell, origin)
                    if cell not in self.cells:
                        self.cells.add(cell)
                        waiting += cell.flow or ()

    def _join(self, cell: Hashable, origin: Hashable) -> None:
        if origin is not None:
            self.sets.join(origin, cell)


class Dependencies:
    def __init__(self, book: Book, texts: list[Cell], formulas: Sequence[tuple[Cell, Formula]]) -> None:
        """Rules that are not the formulas of cells are added through `tracer` and `add_choices`, before `decide`."""
        self._book, self._texts = book, texts
        self._formulas = [cell for cell, _ in formulas]
        self.has_formulas = bool(formulas)
        self.cells = CellIndex([*texts, *self._formulas])
        self.tracer = FormulaTracer(book, self.cells)
        for cell, formula in formulas:
            cell.flow = self.tracer.trace(formula)
        self._groups: dict[Cell, _Group] = {}
        self._criteria: set[Cell] = set()
        self._numbers: set[Cell] = set()
        self._holders = DisjointSets()
        self._twins: dict[Hashable, list[Cell]] = {}
        self._special = _EXPRESSION if book.has_regular_expressions else _WILDCARD

    def add_choices(self, area: Area, choices: Flow) -> None:
        """Note that these cells hold one of the choices, or will once somebody fills them in."""
        self._formulas.append(Cell(area, flow=choices))
        self.tracer.compare(frozenset({area}), choices)

    def link(self, flow: Flow) -> None:
        """Require that equal texts among these remain equal, and different ones different."""
        self.tracer.compare(flow, flow)

    def limit(self, area: Area, length: int) -> None:
        """Limit the length of these cells' translations, except where the text is longer already."""
        for cell in self.cells.within(area):
            if len(cell.text) <= length:
                cell.max_length = min(length, cell.max_length or length)

    def decide(self) -> None:
        """Set `stays` on the cells that must not be translated."""
        uses = self.tracer.uses
        if any(vars(uses).values()):
            self._decide(self._with_formulas(self._texts, own_text_counts=True))
        for cell in self._texts:
            if not cell.stays:
                self._twins.setdefault(self._holders.find(cell.holder), []).append(cell)

    def twins(self, cell: Cell) -> list[Cell]:
        """Return the cells that share one translation with this one, itself among them, in the order given."""
        return self._twins.get(self._holders.find(cell.holder), [cell])

    def translate(self, cell: Cell, text: str) -> None:
        """Record the translation of a cell and its twins, or raise UnfitError if it would change a result."""
        twins = self.twins(cell)
        groups = {self._groups[each] for each in twins if each in self._groups}
        before, after = _comparable(cell.target or cell.text), _comparable(text)
        if after != _comparable(cell.text) and (reason := self._objection(twins, groups, before, text)):
            raise UnfitError(reason)
        for group in groups:
            group.cells[after] = group.cells.pop(before, twins)
        for each in twins:
            each.target = None if text == each.text else text

    def _objection(self, twins: list[Cell], groups: set[_Group], before: str, text: str) -> Message | None:
        after = _comparable(text)
        for group in groups:
            if group.matches(text):
                return Message("office.formula-would-match")
            if group.is_linked and after != before and (others := group.cells.get(after)):
                return Message("office.cells-not-distinct", other=others[0].text[:60])
        if (sign := self._special.search(text)) and not self._criteria.isdisjoint(twins):
            return Message("office.search-sign", sign=sign[0])
        if len(text) > LONGEST_KEY >= len(twins[0].text) and not self._criteria.isdisjoint(twins):
            return Message("office.search-too-long", limit=LONGEST_KEY)
        if (not after or _NUMBER.fullmatch(after)) and not self._numbers.isdisjoint(twins):
            return Message("office.looks-like-value")
        return None

    def stale_results(self) -> Iterator[tuple[Cell, str | None]]:
        """Yield the formulas whose last result shows translated text, each with its new result if that is certain."""
        changed = [cell for cell in self._texts if cell.target is not None]
        if not changed or not any(cell.flow and cell.text for cell in self._formulas):
            return
        index = self._with_formulas(changed, own_text_counts=False)
        targets: dict[str, set[str | None]] = {}
        for cell in self._texts:
            targets.setdefault(cell.text, set()).add(cell.target)
        for cell in self._formulas:
            if has_letters(cell.text) and any(map(index.has_any, _sources(cell.flow or ()))):
                cell.target = self._new_result(cell, targets)
                if cell.target != cell.text:
                    yield cell, cell.target

    def translations_in(self, flow: Flow) -> dict[str, str]:
        """Return these cells' targets by their sources, for a copy of them such as a chart or a filter keeps."""
        cells = (cell for area in _sources(flow) for cell in self.cells.within(area))
        return {cell.text: cell.target for cell in cells if cell.target is not None}

    def _new_result(self, cell: Cell, targets: dict[str, set[str | None]]) -> str | None:
        flow = cell.flow or frozenset()
        if not any(isinstance(leaf, Computed) for leaf in flow):
            found = targets.get(cell.text, set()) | ({None} if cell.text in flow else set())
            return (found.pop() or cell.text) if len(found) == 1 else None
        areas = _sources(flow)
        parts = {part for area in areas if area.size == 1 for part in self.cells.within(area)}
        changes = {part.text: part.target for part in parts if part.target is not None}
        if any(area.size > 1 for area in areas) or any(part.flow for part in parts) or not changes:
            return None
        if any(cell.text.count(source) != 1 for source in changes):
            return None
        return re.sub("|".join(map(re.escape, changes)), lambda found: changes[found[0]], cell.text)

    def _with_formulas(self, texts: list[Cell], *, own_text_counts: bool) -> CellIndex:
        """Index these cells and the formulas that may show them. In doubt, the end of a long chain is included."""
        typed = CellIndex(texts)
        formulas = [cell for cell in self._formulas if cell.flow]
        for _ in range(_PASSES):
            computed, count = CellIndex(formulas), len(formulas)
            formulas = [
                cell
                for cell in formulas
                if (own_text_counts and not all(isinstance(leaf, Area) for leaf in cell.flow or ()))
                or any(typed.has_any(area) or computed.has_any(area) for area in _sources(cell.flow or ()))
            ]
            if len(formulas) == count:
                break
        return CellIndex([*texts, *formulas]) if formulas else typed

    def _decide(self, index: CellIndex) -> None:
        uses = self.tracer.uses
        read, numbers, compared, criteria = (_Search(index) for _ in range(4))
        # A heading is never what a formula computes with, so a whole sheet is not searched for numbers.
        numbers.follow(leaf for leaf in uses.numbers if not isinstance(leaf, Area) or leaf != Area(leaf.sheet))
        read.follow(leaf for _, leaf in numbers.others)  # as in MONTH(A1&1)
        numbers.follow(uses.searched)
        linked: list[Hashable] = []
        for comparison in uses.comparisons:
            sides = comparison.keys, comparison.values
            if not all(any(not isinstance(leaf, Area) or index.has_any(leaf) for leaf in side) for side in sides):
                continue  # text is never equal to a number, and always sorts after it
            if comparison.is_ordered:
                read.follow(comparison.keys | comparison.values)
                continue
            compared.follow(comparison.keys | comparison.values, comparison)
            if comparison.has_criteria:
                criteria.follow(comparison.keys, comparison)
            if all(any(isinstance(leaf, Area) for leaf in side) for side in sides):
                linked.append(comparison)
        for search in uses.searches:
            compared.follow(search[0], search)

        groups: dict[Hashable, _Group] = {}

        def group_of(member: Hashable) -> _Group:
            root = compared.sets.find(member)
            return groups.get(root) or groups.setdefault(root, _Group())

        for origin in linked:
            group_of(origin).is_linked = True
        for search in uses.searches:
            group_of(search).patterns.add(_pattern(search[1]))
        for origin, leaf in compared.others:
            if isinstance(leaf, str):
                group_of(origin).constants.add(_comparable(leaf))
            else:
                group_of(origin).is_fixed = True
        for origin, leaf in criteria.others:
            if isinstance(leaf, str):
                self._add_criterion(group_of(origin), leaf)
        self._groups = {cell: group_of(cell) for cell in self._texts if cell in compared.cells}
        self._criteria, self._numbers = criteria.cells, numbers.cells
        for cell in criteria.cells:
            if cell.flow is None and self._special.search(cell.text):
                self._add_criterion(self._groups[cell], cell.text)

        read.follow([*uses.read, *(leaf for _, leaf in compared.others)])
        while read.others:
            joined, read.others = read.others, []
            read.follow(_sources(leaf for _, leaf in joined))
        labels = set(map(_comparable, uses.labels))
        for cell in self._texts:
            is_number = cell in numbers.cells and _NUMBER.fullmatch(_comparable(cell.text)) is not None
            cell.stays |= cell in read.cells or is_number or (bool(labels) and _comparable(cell.text) in labels)
        self._settle_groups()

    def _add_criterion(self, group: _Group, criterion: str) -> None:
        operator = _OPERATOR.findall(criterion)[0]  # the pattern also matches nothing
        text = criterion[len(operator) :]
        group.constants.update(map(_comparable, (criterion, text)))
        if operator not in ("", "=", "<>"):
            group.is_fixed |= has_letters(text)
        elif self._special.search(text):
            # Most translations would gain or lose a match with a pattern such as ???.
            group.is_fixed |= self._book.has_regular_expressions or not has_letters(text)
            group.patterns.add(_pattern(text))

    def _settle_groups(self) -> None:
        for cell, group in self._groups.items():
            cell.stays |= group.is_fixed or group.matches(cell.text)
            group.cells.setdefault(_comparable(cell.text), []).append(cell)
        for group in set(self._groups.values()):
            for equal in group.cells.values() if group.is_linked else ():
                forms = {(cell.text, None if cell.is_plain else cell.holder) for cell in equal}
                stay = len(forms) > 1 or any(cell.stays for cell in equal)
                for cell in equal:
                    cell.stays = stay
                    if not stay:
                        self._holders.join(cell.holder, equal[0].holder)


def with_array_results(arrays: list[tuple[Cell, Formula]], typed: list[Cell]) -> list[tuple[Cell, Formula]]:
    """Return the array formulas, and each again for the cells of its area that seemed typed and are its results.

    Only an array's first cell has the formula in the file.
    """
    index = CellIndex(typed if arrays else ())
    results = [(cell, formula) for array, formula in arrays if array.area.size > 1 for cell in index.within(array.area)]
    for cell, _ in results:
        cell.flow = NO_TEXT
    return arrays + results


def _comparable(text: str) -> str:
    return " ".join(text.casefold().split())


def _pattern(wildcards: str) -> str:
    """Turn a spreadsheet's wildcards into a pattern for fnmatch. A tilde escapes the sign after it."""
    return re.sub(r"~([*?~])|(\[)", lambda found: f"[{found[1] or found[2]}]", wildcards.casefold())


def _sources(flow: Iterable[Area | str | Computed]) -> list[Area]:
    """Return the areas whose text a result shows, whole or as a part of it."""
    leaves = (leaf.part if isinstance(leaf, Computed) else leaf for leaf in flow)
    return [leaf for leaf in leaves if isinstance(leaf, Area)]
