import pytest

from dragoman.text.placeholders import find_codes, find_placeholders


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("See https://example.com/a_(b)?x=1&y=2.", ["https://example.com/a_(b)?x=1&y=2"]),
        ("(www.example.org) or first.last@mail.example.com,", ["www.example.org", "first.last@mail.example.com"]),
        ("%s of %1$d, %(name)s and %.2f%%", ["%s", "%1$d", "%(name)s", "%.2f"]),
        ("{0}, {name}, {{user}}, ${HOME} and $PATH", ["{0}", "{name}", "{{user}}", "${HOME}", "$PATH"]),
        (r"Open C:\Program Files\App\run.exe.", [r"C:\Program Files\App\run.exe"]),
        ("Edit /etc/hosts or notes.txt with --force.", ["/etc/hosts", "notes.txt", "--force"]),
        ("Set it [on|off] or (auto|\n  never), Yes|No.", ["[on|off]", "(auto|\n  never)"]),
        ("Call read_file() or `ls -l`.", ["read_file()", "`ls -l`"]),
        ('<a href="x">Tom &amp; Jerry</a>', ['<a href="x">', "&amp;", "</a>"]),
        ('[b]Hi[/b] [sic] [vc_row width="1/2"] $t(a.b)', ["[b]", "[/b]", '[vc_row width="1/2"]', "$t(a.b)"]),
        ("<0>Go</0> <_:file-1/> <!-- a --> {% if a %}", ["<0>", "</0>", "<_:file-1/>", "<!-- a -->", "{% if a %}"]),
        ("@:common.ok, :name :smile: at 10:30 :) Note: x", ["@:common.ok", ":name", ":smile:"]),
        ("Open /admin/remove?cache=x&id= or /etc/a?", ["/admin/remove?cache=x&id=", "/etc/a"]),
        ("{who, select, male {he} other {{name}}} has {n}", ["{name}", "{n}"]),
        ("詳細はhttps://example.com/aを参照", ["https://example.com/a"]),
        ("100% sure, 50%off, $5 and/or 3 < 4 km/h, e.g. this", []),
    ],
)
def test_placeholders(text, found):
    assert [placeholder.text for placeholder in find_placeholders(text)] == found


def test_codes():
    text = "Order XR-200B, AB-1234/X or 4711-0815-02 by the 3rd, for 5kg in 2020-2024, from NASA, under 76/756/EEC."
    assert [code.text for code in find_codes(text)] == ["XR-200B", "AB-1234/X", "4711-0815-02"]
