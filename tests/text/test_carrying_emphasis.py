import pytest

from dragoman.alignment.tags import place_tags
from dragoman.assistance.editing import EditableTranslation
from dragoman.pipeline.rounds import result_of
from dragoman.text.carrying_emphasis import with_added_of
from dragoman.text.emphasis import without_added
from dragoman.text.tagged import Text
from tests.alignment.test_tags import NoEncoder


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Nimm <+b>nie</+b> Seife.", "Bitte nimm <+b>nie</+b> <1>Seife</1>."),
        ("Nimm <+b>nie</+b> Seife.", "Nimm <+b>niemals</+b> Seife."),
        ("Nimm <+b>nie</+b> Seife.", "Nimm Seife."),
        ("Nimm <+i>heute</+i> keine grüne Seife.", "Nimm keine grüne Seife <+i>heute</+i>."),
        ("Die Pumpe und <+b>die Pumpe</+b>.", "Eine Pumpe und <+b>die Pumpe</+b>!"),
        ("Es sind 5 m<+sup>2</+sup> hier.", "Hier hat es 5 m<+sup>2</+sup>."),
        ("Es sind 5 m<+sup>2</+sup>.", "Es sind 5 Quadratmeter."),
        ("<+b>Nimm <+i>nie</+i></+b> Seife.", "<+b>Nimm <+i>nie</+i></+b> Öl."),
        ("<+u>Nimm nie</+u> Seife.", "<+u>Nimm </+u><1><+u>nie</+u> Seife</1>."),
        ("请<+b>不要</+b>打开。", "现在请<+b>不要</+b>开。"),
    ],
)
def test_added_formatting_follows_its_words(old, new):
    assert str(with_added_of(Text.parse(old), without_added(Text.parse(new)))) == new


def test_it_stays_where_the_tags_are_placed_anew():
    target = Text.parse("Nimm <+b>nie</+b> Seife.")
    tagged, bare = place_tags([(Text.parse("<1/>Never use soap."), target), (Text("No soap."), target)], NoEncoder())
    assert (str(tagged.text), bare.text) == (f"<1/>{target}", target)


def test_it_stays_through_a_models_rewrite():
    editable = EditableTranslation(Text("Never use soap."), Text.parse("Nimm <+b>nie</+b> Seife."), "de")
    edited = result_of(editable.edited(list(editable.edits("Verwenden Sie nie Seife.")), None))
    assert str(edited) == "Verwenden Sie <+b>nie</+b> Seife."
