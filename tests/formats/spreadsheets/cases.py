"""A workbook with a sheet for each way in which a result can depend on text.

Cells are divided by | and rows by line ends. Text that begins with ! must stay; all other text must be translated.
"""

import io

import openpyxl
from openpyxl.formatting.rule import CellIsRule, Rule
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.formula import ArrayFormula
from openpyxl.worksheet.table import Table

CASES = {
    "Shown": """Title | =A1 | ="Dear "&A1 | =UPPER(A1) | =IF(A3>1,A1,A2) | =CONCATENATE(A1,A2) | =IF(C1="",0,1)
        Amount | =SUM(A:A) | =COUNTA(A1:A3) | =IF(A1="",0,1) | =IF(LEN(TRIM(A2))>0,1,0) | =COUNTIF(A:A,">2")
        3 | =SUMIF(A:A,"<"&A3+1) | =COUNTIF(A1:A3,"*") | =ISTEXT(A1)+0 | =IF(A2>A3,1,0) | =COUNTIF(A:A,"<>")""",
    "Read": """!Four | =LEN(A1)
        !Code one | =CODE(MID(A2,2,1))
        !Two words | =FIND(" ",A3)
        !Exact | =EXACT(A4,"Exact")+0
        !Banana | =LEN(SUBSTITUTE(A5,"a",""))
        !May | =IFERROR(MONTH("1 "&A6&" 2020"),0)
        !5 May 2020 | =IFERROR(A7+1,0)
        none | =IFERROR(A8*2,-1)
        Label""",
    "Searched": """!Payment overdue | =IF(ISNUMBER(SEARCH("overdue",A1)),1,0) | !Yes please | =IF(LEFT(C1,3)="Yes",1,0)
        Paid | =IF(ISNUMBER(SEARCH("overdue",A2)),1,0) | Not now | =IF(LEFT(C2,3)="Yes",1,0)""",
    "Criteria": """Status | =COUNTIF(A:A,"open") | !Open item | Open
        !Open | =COUNTIFS(C1:C4,"Op*",A1:A4,"<>Shut") | Closed item
        !Shut | =SUMPRODUCT((A1:A4="Late")*1) | !Opal
        Waiting""",
    "Keys": """Apple | 2 | Pear | =SUMIF(A:A,C1,B:B) | !Gr* | =COUNTIF(A:A,E1)
        Pear | 3 | Plum | =SUMIF(A:A,C2,B:B)
        Apple | 5 | Apple | =SUMIF(A:A,C3,B:B)
        !Grape | 7 | !LIME | =SUMIF(A:A,C4,B:B)
        !Lime | 11""",
    "Lookup": """Chair | =VLOOKUP(A1,Hidden!A1:B3,2,FALSE) | =INDEX(Hidden!B:B,MATCH(A1,Hidden!A:A,0))
        Bench | =IFERROR(VLOOKUP(A2,Hidden!A1:B3,2,0),-1) | =HLOOKUP(A3,A4:B5,2,FALSE)
        Height
        Width | Height
        3 | 4""",
    "Sorted": """!Ant | 1 | First | !Bee | =VLOOKUP(D1,A1:C3,2) | =VLOOKUP(2,B1:C3,2)
        !Bee | 2 | Second | !Cat | =MATCH(D2,A1:A3)
        !Cow | 3 | Third | !Dog | =IF(D3>D2,1,0)""",
    "Chain": """80 | =IF(A1>50,"Passed","Failed") | !Passed | =COUNTIF(B1,C1)
        !Word | =A2 | =B2&"s" | =LEN(C2)
        !Red | !Car | !RedCar | =COUNTIF(C3,A3&B3)
        7 | !Gold | =IF(VLOOKUP(7,A4:B5,2,0)="Gold",1,0)
        8 | Silver | =IF(VLOOKUP(8,A4:B5,2,0)="Gold",1,0)""",
    "Indirect": """!Hidden | =INDIRECT(A1&"!B1") | Note
        !Rate | =SUM(INDIRECT(A2)) | =SUM(INDIRECT("Sales[Amount]"))
        !Long text | =LEN(INDIRECT("A3")) | =LEN(OFFSET(A3,1,0))
        !Below""",
    "Named": """!Target | =IF(Goal="Target",1,0) | =Size
        !Sized
        Free""",
    "Table": """Product | !Amount | Net price | Unit cost | | =SUM(Sales[Net price])
        !Tea | 1 | 2 | 3 | | =SUMIF(Sales[Product],"Tea",Sales[Unit cost])
        Coffee | 4 | 5 | 6 | | =Sales[[#This Row],[Unit cost]]*2 | =SUM(Sales[[Net price]:[Unit cost]])""",
    "Array": """!One | {=LEN(A1:A2)} | {=D1:D2} | Up | =COUNTIF(C2,"Down")
        !Three | | | !Down""",
    "Database": """!Tree | !Yield | !Note | | !Tree | =DSUM(A1:C3,"Yield",E1:E2)
        !Oak | 4 | Tall | | !Oa
        !Elm | 9 | Old""",
    "Choices": """!Low | | =IF(B1="Small",1,0) | !Small | Large | =IF(E1=D2,1,0)
        Other | | | Large""",
    "Formats": """!Late | !Very urgent
        Early | Calm""",
    "Hidden": """Chair | 40
        !Folding table | 90
        !Stool | 15""",
}


def typed_cells():
    """(sheet, row, column) and what is typed there, with its mark."""
    for sheet, table in CASES.items():
        for row, line in enumerate(table.splitlines(), 1):
            for column, typed in enumerate(map(str.strip, line.split("|")), 1):
                if typed:
                    yield (sheet, row, column), typed


def is_text(typed):
    return not typed.startswith(("=", "{")) and not typed.isdigit()


def built():
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name in CASES:
        book.create_sheet(name)
    for (sheet, row, column), typed in typed_cells():
        cell = book[sheet].cell(row, column, int(typed) if typed.isdigit() else typed.removeprefix("!"))
        if typed.startswith("{"):
            cell.value = ArrayFormula(f"{cell.coordinate}:{cell.column_letter}{row + 1}", typed[1:-1])
    book["Hidden"].sheet_state = "hidden"
    for name, formula in {"Rate": "Hidden!$B$2", "Goal": "Named!$A$1", "Size": "LEN(Named!$A$2)"}.items():
        book.defined_names[name] = DefinedName(name, attr_text=formula)
    book["Table"].add_table(Table(displayName="Sales", ref="A1:D3"))
    book["Choices"].add_data_validation(DataValidation("list", formula1='"Low,High"', sqref="A1"))
    book["Choices"].add_data_validation(DataValidation("list", formula1="$D$1:$D$2", sqref="B1:B900"))
    formats = book["Formats"].conditional_formatting
    formats.add("A1:A2", CellIsRule("equal", ['"Late"']))
    search = 'NOT(ISERROR(SEARCH("urgent",B1)))'
    formats.add("B1:B2", Rule("containsText", operator="containsText", text="urgent", formula=[search]))
    output = io.BytesIO()
    book.save(output)
    return output.getvalue()
