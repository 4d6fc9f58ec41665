import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import html
from markdown_it import MarkdownIt

from dragoman.formats.export import translated_bytes
from dragoman.formats.units import Translation
from dragoman.text.tagged import Text
from dragoman_messages.errors import DragomanError
from tests.formats.in_place import opened, rewritten, sources


def rendered(markdown):
    return html.fragment_fromstring(MarkdownIt("commonmark").enable("table").render(markdown), create_parent=True)


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "layout",
    [
        "---\ntitle: Kept\n---\n\n# {} #\n\n```sh\nkept\n```\n\n    kept\n",
        '+++\ntitle = "Kept"\n+++\n{}\n====\n',
        "## {} {{#kept}}\n",
        "> 1. - [x] {}\n",
        "|   {} |\n|:--|\n",
        "> [!NOTE]\n> {}\n",
        "::: warning\n{}\n:::\n",
        "!!! note\n    {}\n",
        "[^a]: {}\n",
        "[a]: (kept)\n\n{}\n",
        "$$\na\n- b\n$$\n\n{}\n",
        '<div translate="no">\n\nKept\n\n</div>\n\n{}\n',
        "<script>\nkept()\n</script>\n\n> <p>\n> {}\n> </p>\n",
        '<a href="x">\n{}\n</a>\n',
    ],
)
def test_all_but_the_text_stays_byte_for_byte(layout, line_end):
    layout = layout.replace("\n", line_end)
    assert sources("a.md", layout.format("Tea")) == ["Tea"]
    assert rewritten("a.md", layout.format("Tea"), {"Tea": "Süßer Tee"}) == layout.format("Süßer Tee")


def test_a_sentence_arrives_whole_with_its_markup_as_tags():
    text = "Run `ls`, see <http://a.org> or\n[the **guide**](g.md)[^1] for {{ name }}, <kbd>F1</kbd> and $x$ &amp; \\*."
    assert sources("a.md", text) == ["Run <1/>, see <2/> or <3>the <4>guide</4></3><5/> for <6/>, <7/> and <8/> & *."]


def test_a_wrapped_quotation_keeps_its_lines():
    result = rewritten("a.md", "> one two\r\n> three four\r\n", {"one two three four": "eins zwei drei vier"})
    assert result == "> eins zwei\r\n> drei vier\r\n"


def test_links_by_their_own_words_still_find_their_definitions():
    targets = {"See <1>the guide</1> and <2/>.": "Siehe <2/> und <1>Anleitung</1>.", "map": "Karte", "Big": 'Gr"oß'}
    result = rewritten("a.md", "See [the guide] and ![map][].\n\n[the guide]: g.md\n[map]: m.png (Big)\n", targets)
    page = rendered(result)
    assert page.xpath("//a/@href | //a/text()") == ["g.md", "Anleitung"]
    assert dict(page.find(".//img").attrib) == {"src": "m.png", "alt": "Karte", "title": 'Gr"oß'}


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        ("ein <1>Wort </1>hier", "ein _Wort_ hier"),
        ("Haupt<1>wort</1>art", "Haupt*wort*art"),
        ("这是<1>「词」</1>吗", "这是<em>「词」</em>吗"),
        ("<1></1>snake_case und [x]", "snake_case und [x]"),
        ("1. Mai", "1\\. Mai"),
        ("- *so*", "\\- \\*so\\*"),
    ],
)
def test_a_translation_takes_the_plainest_spelling_that_works(target, expected):
    assert rewritten("a.md", "a _word_", {"a <1>word</1>": target}) == expected


SIGNS = [*"*_`[]()<>#|\\!-+=:$~{} ", "1.", "&amp;", "<b>", "word", "字", "---", "{{", "[^1]", "  "]


@given(st.data(), st.sampled_from(["{}", "# {}", "- {}", "| {} |\n|---|", "{}\n---"]))
def test_any_text_stays_text_for_another_reader(data, layout):
    original = opened("a.md", layout.format("a **b** [c](u) `d` *e*"))
    (unit,) = original.units
    parts = data.draw(st.permutations([*unit.source.tags, "x", *data.draw(st.lists(st.sampled_from(SIGNS)))]))
    page = rendered(translated_bytes(original, {unit.address: Translation(Text.of(parts))}, "en", "de").decode())
    (code,) = page.iter("code")
    code.drop_tree()
    assert "".join(page.text_content().split()) == "".join(Text.of(parts).plain.split())
    assert page.xpath("//a/@href") == ["u"]
    assert page[0].tag == rendered(layout.format("a"))[0].tag


def test_what_a_user_may_miss_is_reported():
    skipped = opened("a.md", "---\na: b\n---\n[Up](#top)\n\n    code\n").skipped
    assert skipped == ["the front matter", "1 block of code"]


def test_nesting_has_a_limit():
    assert sources("a.md", "> " * 90 + "Deep") == ["Deep"]
    with pytest.raises(DragomanError, match="more than 100 levels"):
        opened("a.md", "> " * 200 + "Deep")


def test_a_definition_list_keeps_its_lines():
    targets = {"Lid": "Deckel", "The top part": "Das obere Teil"}
    assert rewritten("a.md", "Lid\n: The top part\n", targets) == "Deckel\n: Das obere Teil\n"
    assert rewritten("a.md", "Lid\n\nPot\n", {"Pot": ": Topf"}) == "Lid\n\n\\: Topf\n"
