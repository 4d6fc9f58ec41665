"""The code that template languages put among HTML, which must reach the result character for character."""

import re
from functools import cache

from dragoman_messages.errors import DragomanError

_BRACKETS = r"\((?:[^()]|\((?:[^()]|\([^()]*+\))*+\))*+\)"
_KEYWORDS = (
    "if|unless|else|elseif|elsif|elif|end[a-z]*|for|foreach|foreachelse|each|range|with|while|do|case|when|switch|block"
    "|define|section|set|assign|capture|extends|load|literal|macro|import|from|use|break|continue|raw|verbatim|filter"
    "|spaceless|autoescape|trans(?=\\s*-?%)|blocktrans[a-z]*|plural|empty|form|paginate|layout|function"
)
# Of PHP, ERB, JSP, Jinja, Liquid, Handlebars, Go, Blade and FreeMarker. Their signs are in no ordinary text. A short
# {{ name }} is not among them: it stays in its sentence as a placeholder, even as a branch of ICU's, {{{ name }}}.
_USUAL = rf"""
    <\?(?:php|=|\s).*?(?:\?>|\Z) | <%--.*?(?:--%>|\Z) | <%(?:"<%"|(?!%>|<%).)*+%>
  | </?[\#@][a-z](?:[^<>()]|{_BRACKETS})*+>
  | \{{%-?\s*(?P<block>comment|schema|javascript|stylesheet|style|highlight)\b.*?(?:end(?P=block)\s*-?%\}}|\Z)
  | \{{%(?:(?!%\}}|\{{%).)*+%\}} | \{{\#[^{{}}]*\#\}} | \{{\{{~?!--.*?(?:--~?\}}\}}|\Z)
  | \{{!!(?:(?!!!\}}|\{{!!).)*+!!\}}
  | \{{\{{(?:(?=[-~\s]*(?:[\#/^>!]|--|(?:if|else|end|range|with|block|define|template)\b))
      |(?![^<>&\n{{}}]{{1,80}}\}}\}}))
      (?:(?!\{{)(?:[^{{}}]|\{{[^{{}}]*+\}})++ | \{{[^{{}}]++\}}(?!\}}\}}\s*(?:\}}|[=\w]+\s*\{{)))\}}\}}
  | \A---[ \t]*\r?\n.*?^---[ \t]*$
"""
# The signs of these are also in ordinary text, so they count only in a file that shows them beyond doubt.
_BY_EVIDENCE = {
    re.compile(evidence): code
    for evidence, code in (
        (  # Angular; the other braces are matched to find those that end a block
            rf"@(?:(?:if|for|switch)\s*{_BRACKETS}|defer[^{{<]{{0,80}})\s*\{{|@let \w+ =",
            rf"""(?P<opening>@(?:else\ if|if|else|for|empty|switch|case|default|defer|placeholder|loading|error)
                \s*(?:{_BRACKETS})?\s*\{{) | @let\s[^;]*+; | (?P<brace>[{{}}])""",
        ),
        (  # Blade
            r"@(?:end(?:if|foreach|section|php|auth)\b|(?:extends|yield|include)\s?\(['\"])",
            rf"@php(?!\s?\().*?(?:@endphp|\Z) | (?<![\w@])@[a-z][a-zA-Z]+(?![\w.])(?:\ ?{_BRACKETS})?",
        ),
        (  # Smarty and Svelte
            r"(?<!\{)\{(?:/(?:if|foreach|each|await|block|section)\}|(?:include|extends) file=)",
            r"\{\*.*?(?:\*\}|\Z) | (?<![{$])\{[\#/:@$]?[A-Za-z_](?:[^{}]|\{[^{}]*+\})*+\}",
        ),
        (  # Velocity
            r"#(?:if|foreach|set)\s*\(\s*!?\$",
            rf"\#\*.*?(?:\*\#|\Z) | \#\#\ [^\r\n]* | \#(?:[a-z]+\ ?{_BRACKETS}|\{{?(?:else|end)\b\}}?)",
        ),
    )
}
_RAZOR = re.compile(r"^[ \t]*@(?:model [A-Z]|page\b|using [A-Z]|inherits |\{)|@(?:Html\.|RenderBody\()", re.MULTILINE)
_COMMENT = re.compile(r"\{\#(?![a-z]+ [^#]*\}$)|\{\*|\#[*#]|<%(?:--|\#)|\{\{[-~ ]*(?:!|--|/\*)|\{%-?\s*comment|---")
_BRANCH = re.compile(r"[\W\s]*(?:php\W+)?(?:else|elseif|elsif|elif|when|case|default|empty|plural|foreachelse)\b")
_CONTROL = re.compile(
    rf"""
    \{{\{{?[-~\s]*[\#/^] | </?\# | \}}$ | @(?!lang|yield|include|json|choice) | \#(?!include|parse)
  | (?:\{{[{{%]?|<%|<\?(?:php)?)[-~\s]*(?:{_KEYWORDS})\b | <%(?!=|-) | <\?(?!=|.*\b(?:echo|print|_e|the_\w+|\w+_e)\b)
    """,
    re.VERBOSE | re.DOTALL,
)


def template_code(text: str = "") -> str:
    """Return a pattern for the code in this file, to be compiled by `compiled`."""
    if "@" in text and _RAZOR.search(text):
        raise DragomanError("formats.razor")
    return "|".join([_USUAL, *(code for evidence, code in _BY_EVIDENCE.items() if evidence.search(text))])


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.VERBOSE | re.DOTALL | re.MULTILINE)


def name_of_code(code: str) -> str:
    """Classify code: #value shows something, #branch parts two wordings, #other is a comment, #code the rest."""
    kinds = (_COMMENT, "#other"), (_BRANCH, "#branch"), (_CONTROL, "#code")
    return next((name for pattern, name in kinds if pattern.match(code)), "#value")


def has_code(raw: str) -> bool:
    """Tell quickly whether a stretch of HTML may hold a template's code."""
    return re.search(r"<[?%]|\{[{%$]|\$\{", raw) is not None
