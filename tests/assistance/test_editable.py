import pytest

from dragoman.assistance.editing import EditableTranslation
from dragoman.pipeline import rounds
from dragoman.text.tagged import Text


@pytest.mark.parametrize(
    ("old", "reply", "new"),
    [
        ("Das <1>alte</1> Haus", "Das neue Haus", "Das <1>neue</1> Haus"),
        ("Das <1>Haus</1> steht", "Das alte Haus dort steht", "Das alte <1>Haus</1> dort steht"),
        ("<2/> an <1/> senden", "{1} bitte an {2} senden", "<2/> bitte an <1/> senden"),
        ("  Das <b>alte</b> Haus ", "Das neue Haus", "  Das <b>neue</b> Haus "),
        ("&Datei sichern", "Datei speichern", "&Datei speichern"),
        ("Er wiegt 5\u00a0kg, wie’s scheint", "Sie wiegt 5 kg, wie's scheint", "Sie wiegt 5\u00a0kg, wie’s scheint"),
        ("Sag „nein“ dazu", 'Sag "ja" dazu', "Sag „ja“ dazu"),
        ("Erste Zeile.\n\nZweite Zeile.", "Erste Zeile.\n\nLetzte Zeile.", "Erste Zeile.\n\nLetzte Zeile."),
        ("合同<1>21个月</1>后终止。", "合同12个月后终止。", "合同<1>12个月</1>后终止。"),
    ],
)
def test_only_the_changed_words_are_carried_over(old, reply, new):
    editable = EditableTranslation(Text("A source"), Text.parse(old), "de")
    ((_, edited),) = rounds.run([editable.edited(list(editable.edits(reply)), place=None)])
    assert str(edited) == new
