import pytest

from dragoman.text.placeholders import find_codes, find_placeholders, find_variables


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("See https://example.com/a_(b)?x=1&y=2.", ["https://example.com/a_(b)?x=1&y=2"]),
        ("(www.example.org) or first.last@mail.example.com,", ["www.example.org", "first.last@mail.example.com"]),
        ("%s of %1$d, %(name)s and %.2f%%", ["%s", "%1$d", "%(name)s", "%.2f", "%%"]),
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
        ("Dear -firstName-, see -orderID-.", ["-firstName-", "-orderID-"]),
        ("Su hijo -creo- y -iPhone- o un anti-macOS-Kurs, -fooBar", []),
        ("100% sure, 50%off, $5 and/or 3 < 4 km/h, e.g. this", []),
    ],
)
def test_placeholders(text, found):
    assert [placeholder.text for placeholder in find_placeholders(text)] == found


def test_a_link_of_markdown_keeps_its_destination():
    assert [each.text for each in find_placeholders("See [the guide](help/first-steps#tea).")] == [
        "help/first-steps#tea"
    ]


def test_codes():
    text = "Order XR-200B, AB-1234/X or 4711-0815-02 by the 3rd, for 5kg in 2020-2024, from NASA, under 76/756/EEC."
    assert [code.text for code in find_codes(text)] == ["XR-200B", "AB-1234/X", "4711-0815-02"]


VARIABLES = r"""
    %address% ; %first_name% ; %ProgramFiles(x86)% ; %%name%% ; %#@books@ ; %1$#@books@ ; %arg ; %1$(name)@ ; %lld
    %+v ; %[2]q ; %T ; %,d ; %1$tY ; %n ; %<name>s ; %<sum>.2f ; %{name} ; %<PRIu64> ; %I64d ; %1!s! ; %1%
    %0:s ; %qs ; %Y ; %-d ; %Ey ; %B ; % d ; {} ; {0:N2} ; {0,-10:C} ; {0:dd MMM yyyy} ; {x!r:>{width}} ; {:?}
    {n, number, ::currency/EUR} ; {{ a | date: "%d" }} ; {{{raw}}} ; {{- name}} ; {{#if a}} ; {{.Name}} ; {# note #}
    {% set a = {"b": 1} %} ; {!! $a !!} ; {$name|escape} ; {if $a} ; {/if} ; { $user } ; { -brand } ; { NUMBER($n) }
    {'@'} ; {!Contact.Name} ; ${a:-b c} ; ${user.name} ; #{user.name} ; $NAME$ ; $(HOME) ; $user->name ; $user.name ; $x
    $t(a.b) ; \(name) ; <%= user.name %> ; <?php echo $a ?> ; <#if a> ; [% name %] ; [[First name]]
    *|FNAME|* ; *|IF:A=b|* ; «Name» ; «First_Name» ; «AddressBlock» ; <<First Name>> ; ##name## ; @VERSION@ ; __NAME__
    :attribute ; :Attribute ; :firstName ; @Model.Name ; ~A ; ~10,2F ; %v ; %|1$+5| ; %L1 ; [_1]
    @count ; @user_name ; !link ; %site ; %PRODUCTNAME ; __count__ ; [ProductName]
    [node:title] ; {a.b[0]}
"""


@pytest.mark.parametrize(
    "variable", [each.strip() for line in VARIABLES.strip().splitlines() for each in line.split(";")]
)
def test_a_variable_is_found_whole(variable):
    assert [found.text for found in find_variables(f"Send {variable} now.")] == [variable]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("%dx%d, %ld%% of %sSettings%s", ["%d", "%d", "%ld", "%s", "%s"]),
        ("{0} none|[1,19] some|[20,*] :count", ["{0}", "[1,19]", "[20,*]", ":count"]),
        ("{n, plural, one {# cup} other {# cups}} #1", ["#", "#"]),
        ("{1,choice,0#none|1<{1} cups}", ["{1}"]),
        ("{ $n ->\n [one] a cup\n *[other] { $n } cups\n}", ["{ $n }"]),
        ("{{PLURAL:$1|cup|cups}}", []),
        ("&appShortName; has ^[%lld cup](inflect: true) &amp; tea", ["&appShortName;", "%lld", "(inflect: true)"]),
    ],
)
def test_variables_among_others(text, found):
    assert [each.text for each in find_variables(text)] == found


@pytest.mark.parametrize(
    "prose",
    [
        "50% off, a 20% discount, 10%-20% or 5 % a year, 3%and4%",
        "$5, US$10, $1,000 or 5$ and 6$, A$AP",
        "It [sic] is [1], [see note] in [0,1] {and so on} at ~5 km, #1 of #tags",
        "eine 5 %ige Lösung, der %-Satz, 20 %-Punkte, 50%-os, %50 ve %5'lik",
        "Il dit «Bonjour» et « Nom ». Remarque :Lorsque a << b >> c",
        r"See [[the guide]], <<The Tempest>>, [[yes, really]], [GitHub], __very__ well @home, (say \(aqhi\(aq)",
    ],
)
def test_prose_has_no_variables(prose):
    assert find_variables(prose) == []
