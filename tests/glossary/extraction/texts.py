"""A small manual and its translation, in which "brake fluid" has two German names."""

import io

import openpyxl

PAIRS = [
    ("Check the brake fluid every month.", "Prüfen Sie die Bremsflüssigkeit jeden Monat."),
    ("The brake fluid is toxic.", "Die Bremsflüssigkeit ist giftig."),
    ("Never mix brake fluid with water.", "Mischen Sie Bremsflüssigkeit nie mit Wasser."),
    ("Replace the brake fluid after two years.", "Ersetzen Sie das Bremsöl nach zwei Jahren."),
    ("Remove the spark plugs with a wrench.", "Entfernen Sie die Zündkerzen mit einem Schraubenschlüssel."),
    ("Clean the spark plugs with a brush.", "Reinigen Sie die Zündkerzen mit einer Bürste."),
    ("The spark plugs are under the cover.", "Die Zündkerzen sind unter der Abdeckung."),
    ("The gearbox is behind the engine.", "Das Getriebe ist hinter dem Motor."),
    ("Do not open the gearbox.", "Öffnen Sie das Getriebe nicht."),
    ("The noise of the gearbox is normal.", "Das Geräusch des Getriebes ist normal."),
]
SOURCES = [source for source, _ in PAIRS]


def tmx(pairs=PAIRS):
    units = (
        f'<tu><tuv xml:lang="en"><seg>{one}</seg></tuv><tuv xml:lang="de"><seg>{other}</seg></tuv></tu>'
        for one, other in pairs
    )
    return f'<tmx version="1.4"><header srclang="en"/><body>{"".join(units)}</body></tmx>'


def po():
    header = 'msgid ""\nmsgstr "Language: de\\nContent-Type: text/plain; charset=UTF-8\\n"\n\n'
    return header + "".join(f'msgid "{one}"\nmsgstr "{other}"\n\n' for one, other in PAIRS)


def workbook(rows):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(file)
    return file.getvalue()
