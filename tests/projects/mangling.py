"""A careless reviewer, who does to a review table what Word allows.

`Table(path)` has a method for each such thing, and `mangle` does some at random. Rows go by their place in the table
as it was sent, from 0, whatever has happened to it since.
"""

import copy
from dataclasses import dataclass, field

import docx
from docx.oxml import OxmlElement, parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.table import _Cell
from docx.text.run import Run

NUMBER, SOURCE, TARGET = range(3)
_TRACKED = f'{nsdecls("w")} w:id="900" w:author="R"'


class Table:
    def __init__(self, path):
        self.path, self.word = path, docx.Document(path)
        self._tables = [table._tbl for table in self.word.tables]
        self._headers = [table.tr_lst[0] for table in self._tables]
        self._titles = [header.tc_lst for header in self._headers]
        self.rows = [row for table in self._tables for row in table.tr_lst[1:]]
        self._cells = [row.tc_lst for row in self.rows]
        self.ids = [int(self.text(at, NUMBER).split()[1].split("-")[0]) for at in range(len(self.rows))]

    def save(self, path=None):
        self.word.save(path or self.path)
        return path or self.path

    def text(self, at, column=TARGET):
        return self._cell(self._cells[at][column]).text

    def type(self, at, text, column=TARGET):
        self._cell(self._cells[at][column]).text = text

    def type_after(self, at, text, column):
        self._cell(self._cells[at][column]).paragraphs[-1].add_run(f" {text}")

    def track(self, at, text):
        paragraph = self._cells[at][TARGET].p_lst[0]
        deleted, inserted = (parse_xml(f"<w:{kind} {_TRACKED}/>") for kind in ("del", "ins"))
        deleted.extend(paragraph.r_lst)
        for old in deleted.iter(qn("w:t")):
            old.tag = qn("w:delText")
        inserted.append(self._cell(self._cells[at][TARGET]).paragraphs[0].add_run(text)._r)
        paragraph.extend([deleted, inserted])

    def strike(self, at, text):
        paragraph = self._cell(self._cells[at][TARGET]).paragraphs[0]
        for run in paragraph.runs:
            run.font.strike = True
        paragraph.add_run(text)

    def comment(self, at, text):
        """With no row, on the advice above the table."""
        parent = self.word.paragraphs[0]._p if at is None else self.rows[at].tc_lst[0].p_lst[0]
        self.word.add_comment(Run(parent.add_r(), self.word.tables[0]), text, author="R")

    def add_column(self, place, title="", texts=None):
        """The texts are by row."""
        by_row = {self.rows[at]: text for at, text in (texts or {}).items()}
        for table in self._tables:
            table.tblGrid.add_gridCol()
            for row in table.tr_lst:
                new, cells = self._new_cell(title if row in self._headers else by_row.get(row, "")), row.tc_lst
                (cells[place].addprevious if place < len(cells) else row.append)(new)

    def delete_column(self, column):
        for cells in (*self._titles, *self._cells):
            if (row := cells[column].getparent()) is not None:
                row.remove(cells[column])

    def move_column_to_the_end(self, column):
        for cells in (*self._titles, *self._cells):
            if (row := cells[column].getparent()) is not None:
                row.append(cells[column])

    def rename_column(self, column, title):
        for cells in self._titles:
            self._cell(cells[column]).text = title

    def merge_across(self, at):
        """The source's cell with the target's."""
        _, source, target = self._cells[at]
        source.grid_span = 2
        source.extend(target.p_lst)
        self.rows[at].remove(target)

    def merge_down(self, at, column=TARGET):
        upper, lower = self._cells[at][column], self._cells[at + 1][column]
        upper.vMerge, lower.vMerge = "restart", "continue"
        upper.extend(lower.p_lst)
        lower.add_p()

    def split_target(self, at, text):
        """As Word does it: the other rows' cells then span two columns of the grid."""
        for cells in (*self._titles, *self._cells):
            cells[TARGET].grid_span += cells is not self._cells[at]
        self._cells[at][TARGET].addnext(self._new_cell(text))

    def add_row(self, at, text):
        new = OxmlElement("w:tr")
        new.extend([self._new_cell(""), self._new_cell(""), self._new_cell(text)])
        self.rows[at].addnext(new)

    def duplicate_row(self, at, text):
        new = copy.deepcopy(self.rows[at])
        self._cell(new.tc_lst[self.rows[at].tc_lst.index(self._cells[at][TARGET])]).text = text
        self.rows[at].addnext(new)

    def delete_row(self, at, *, tracked=False):
        if tracked:
            self.rows[at].get_or_add_trPr().append(parse_xml(f"<w:del {_TRACKED}/>"))
        else:
            self.rows[at].getparent().remove(self.rows[at])

    def reverse_rows(self):
        """The headings too."""
        for table in self._tables:
            table.extend(reversed(table.tr_lst))

    def type_below(self, text):
        self.word.add_paragraph(text)

    def _cell(self, element):
        return _Cell(element, self.word.tables[0])

    def _new_cell(self, text):
        cell = OxmlElement("w:tc")
        cell.add_p()
        self._cell(cell).text = text
        return cell


@dataclass
class Mangled:
    corrections: dict[int, str] = field(default_factory=dict)  # by the id in a row's reference: all that may be applied
    typed: list[str] = field(default_factory=list)  # each must be applied or listed, the corrections among them


def mangle(path, chance, word="Rev"):
    """Change the table in place. `chance` is a random.Random, and all that is typed begins with `word`."""
    table, done = Table(path), Mangled()

    def text():
        done.typed.append(f"{word}{len(done.typed)}x{chance.randrange(10**6)}.")
        return done.typed[-1]

    def correction(at):
        done.corrections[table.ids[at]] = text()
        return done.typed[-1]

    to_a_row = [
        lambda at: table.type(at, correction(at)),
        lambda at: table.track(at, correction(at)),
        lambda at: table.strike(at, text() if table.text(at) else correction(at)),
        lambda at: table.comment(at, text()),
        lambda at: table.type_after(at, text(), NUMBER),
        lambda at: table.type_after(at, text(), SOURCE),
        lambda at: table.split_target(at, text()),
        lambda at: (table.type(at, text()), table.merge_across(at)),
        lambda at: table.add_row(at, text()),
        lambda at: table.duplicate_row(at, text()),
        lambda at: table.delete_row(at, tracked=True),
    ]
    to_the_table = [
        lambda: table.add_column(chance.randrange(4), chance.choice(["", "Notes"]), {0: text()}),
        lambda: table.move_column_to_the_end(chance.randrange(3)),
        lambda: table.rename_column(chance.randrange(3), "Other"),
        table.reverse_rows,
        lambda: table.type_below(text()),
        lambda: table.comment(None, text()),
    ]
    for at in chance.sample(range(len(table.rows)), chance.randint(0, min(len(table.rows), 4))):
        chance.choices(to_a_row, [4, 3, *[1] * (len(to_a_row) - 2)])[0](at)
    for act in chance.sample(to_the_table, chance.randint(0, 3)) if table.rows else ():
        act()
    table.save()
    return done
