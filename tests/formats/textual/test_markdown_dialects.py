import re

import pytest
from markdown_it import MarkdownIt
from mdit_py_plugins.anchors import anchors_plugin

from tests.formats.in_place import rewritten, sources
from tests.formats.publishing.test_web_templates import translated


@pytest.mark.parametrize(
    "page",
    [
        "import Cups from './cups';\nimport {a} from \"b\";\n\nexport const size = {a: 'big'};\n\nTea\n",
        '<Tabs values={[{label: "cup", value: a > 1}]}>\n\nTea {/* a cup */} tea {cups.map(a => a.b)}\n\n</Tabs>',
        '<div style={{color: "red"}} onClick={() => go("cup")}>Tea</div>\n',
        "{{< highlight go >}}\nvar cup = 1\n\nfill *cup*\n{{< /highlight >}}\n\nTea\n",
        "Tea\n{% highlight ruby %}\nputs cup\n{% endhighlight %}\nTea\n",
        'Tea {{< figure src="a.png"\n  class="wide" >}} tea {% include a.html b={c} %} <%= cup %>\n',
        '[Tea](a.md){: .button target="blank"} ![Tea](a.png){width=half} *Tea*{.red} [Tea]{.smallcaps lang=en}\n',
        "Tea [[Green cups|tea]] [[Cups]] ![[cup.png|wide]] :badge[Tea]{type=info} tea ^cup-1\n",
        '[Tea]({{ site.url }}/cups) ![Tea]({{< ref "a b.png" >}}) ++ctrl+alt++ :material-home:\n\n::film[Tea]{#a}\n',
        "| Tea | Tea |\n|-|-|\n| {{ a | upcase }} | Tea |\n",
        '!!! note "Tea"\n    [Tea](#t-e-a)\n',
        "Tea {ref}`cups` tea [@smith, p. 3] \\cite{cups} tea\n",
        "Tea \\(a_n + b\\) tea $2x + y^n$ tea \\[ a = b \\]\n\n\\begin{align}\nx &= y\n\\end{align}\n",
        "> [!tip]- Tea\n> Tea\n\n:::note[Tea]\nTea\n:::\n\n::: warning Tea\nTea\n:::\n\n::: {.wide}\n:::\n",
        '=== "Tea"\n\n*[cup]: Tea\n\n--8<-- "cups and pots"\n\n(cups)=\n\n[!INCLUDE [cups](a.md)]\n',
        '{\n  "title": "cup"\n}\n\nTea\n',
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_what_a_site_generator_reads_stays_as_it_is(page, line_end):
    page = page.replace("\n", line_end)
    assert translated("a.md", page) == page.replace("Tea", "TEA").replace("tea", "TEA")


def test_attributes_move_with_their_link():
    result = rewritten("a.md", "See [cups](a){.big} now", {"See <1>cups</1> now": "<1>Tassen</1> ansehen"})
    assert result == "[Tassen](a){.big} ansehen"


def test_prose_that_looks_like_a_dialect_is_translated():
    prose = ["import duty from abroad", "export it", "It is $5 or $6 {at most} [sic] (so)", "x^2 and [a] {b}"]
    assert sources("a.md", "\n\n".join(prose).replace("[sic] (so)", r"\[sic\] \(so\)")) == prose


def test_links_still_find_their_translated_headings():
    links = "[a](#brewing--serving-it) [b](#notes-1) [c][d] [e](#kept)\n\n[d]: #caf%C3%A9\n\n"
    page = f"{links}# Brewing & *serving* `it`\n\n## Notes\n\n## Notes\n\nCafé\n---\n\n## Kept {{#kept}}\n"
    targets = {"Brewing & <1>serving</1> <2/>": "Brühen <2/>", "Notes": "Hinweise", "Café": "Lokal", "Kept": "Fest"}
    result = rewritten("a.md", page, targets)
    shown = MarkdownIt().use(anchors_plugin).render(result)
    assert {"brewing--serving-it", "notes-1", "café"} <= set(re.findall(r'id="([^"]+)"', shown))
    assert '## Hinweise\n\n## <a id="notes-1"></a>Hinweise\n' in result
    assert result.endswith("## Fest {#kept}\n")
    assert rewritten("a.md", page, {}) == page
