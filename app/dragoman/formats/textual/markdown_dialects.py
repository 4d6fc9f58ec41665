"""What site generators and note-taking programs add to Markdown, and which must not be translated."""

import re

from dragoman.formats.textual.html_tokens import BRACES

_ATTRIBUTE = r"""(?:[\#.][\w:-]+|[\w-]+=(?:"[^"\n]*"|'[^'\n]*'|[^\s{}]+))"""
# Of kramdown, Pandoc and MkDocs: {: .note}, {#id}, {width=50%}.
ATTRIBUTES = rf"\{{(?::[^{{}}\n]*+|\ *(?:{_ATTRIBUTE}\ *)++|-)\}}"

# A link's destination with a template's tag in it. Its spaces keep a parser from seeing the link.
_DESTINATION = r"\([^()\n{]*+\{[{%][^\s{}]*+\ [^{}\n]*+\}[^()\n]*+\)"

# Each is left whole, but for a span, which is the opening of [[Page|words]] or [words]{.class}.
INLINE = re.compile(
    rf"""
    (?P<footnote>\[\^[^\s\[\]]+\])
  | (?P<formula>
        \$\$[^$]{{1,2000}}\$\$
      | (?<!\w)\$(?:(?![\s\d])|(?=\d[^$\n]{{0,200}}?[\\^=]))[^$\n`]{{1,200}}(?<![\s\\])\$(?!\w)
      | \\\((?=(?:(?!\\\)).){{0,200}}?(?:\\[a-z]|[\^_=]))(?:(?!\\[()]).){{1,500}}+\\\)
      | \\\[(?=(?:(?!\\\]).){{0,200}}?(?:\\[a-z]|\w\^|=))(?:(?!\\[\[\]]).){{1,2000}}+\\\]
      | \\begin\{{(?P<environment>[a-zA-Z]+\*?)\}}(?:(?!\\begin\{{(?P=environment)\}}).){{0,5000}}?
        \\end\{{(?P=environment)\}}
    )
  | (?P<variable>
        \{{\{{\{{?(?:[^{{}}]|\{{[^{{}}]*+\}})*+\}}\}}\}}? | \{{%(?:(?!%\}}|\{{%).)*+%\}} | <%(?:(?!%>|<%).)*+%>
        # MDX's comments, expressions and components
      | \{{/\*(?:(?!\*/|\{{/\*).)*+\*/\}} | (?=\{{[^{{}}]{{0,80}}?(?:\w\(|=>|&&|\w\.\w+\ ?[?+*])){BRACES}
      | <[A-Za-z][\w.]*+(?=[^<>{{]*=\{{)(?:[^<>{{}}"]|"[^"]*+"|{BRACES})*+>
        # MyST's roles, Pandoc's citations, LaTeX, and the keys of MkDocs
      | \{{[\w:-]+\}}`[^`]+` | \[-?@[\w:.-]*[\d,;][^\[\]]*+\](?![(\[])
      | \\[a-z]{{3,}}(?:\[[^\[\]\n]*\])?(?:{BRACES})+ | (?<!\w)\+\+[a-z0-9-]+(?:\+[a-z0-9-]+)*\+\+
    )
  | (?P<page>!?\[\[[^\[\]\n|]+\]\](?![(\[]) | !\[\[[^\[\]\n]+\]\])
  | (?P<attributes>{ATTRIBUTES})
  | (?P<span>\[\[[^\[\]\n|]+\|(?=[^\[\]]+\]\]) | (?::{{1,2}}[\w-]+|!)?\[(?=[^\[\]]*\](?:{ATTRIBUTES}|{_DESTINATION})))
    """,
    re.VERBOSE | re.DOTALL,
)
SPAN_END = re.compile(rf"\]\]|\](?:{ATTRIBUTES}|{_DESTINATION})", re.VERBOSE)

# Lines that are instructions to a site generator: ::: warning, [!NOTE], {% endraw %}, {: .class}, [TOC].
DIRECTIVE = re.compile(r":{3,}.*|\[![A-Z]+\]|\{%[^{}]*%\}|\{\{[<%][^{}]*\}\}|\{:[^{}]*\}|\[TOC\]|\[\[_TOC_\]\]")
# The title in such a line.
NOTICE_TITLE = re.compile(r"[ \t>]*:{3,} ?[a-z]+(?:\[| +)([^\s{:].*?)\]? *$")

# The beginning of a paragraph that is syntax: a task's box, a callout, an abbreviation, a tab, a notice, a target.
PREFIX = re.compile(
    r"""\[[ xX]\] +|\[![A-Za-z][\w-]*\][+-]?\s*|\*\[[^\[\]\n]+\]: *|===\+? +"|/// *[\w-]+ *\|? *|\([\w-]+\)=\s*"""
)
# And its end: the attributes of a heading, or the name of a block in Obsidian.
SUFFIX = re.compile(rf"\ (?:\{{[\#.:][^{{}}]*\}}|{ATTRIBUTES}|\^[a-zA-Z0-9-]{{3,}})$", re.VERBOSE)
# A paragraph that is code as a whole: MDX's imports and exports, the inclusions of MkDocs and DocFX, and LaTeX.
CODE_PARAGRAPH = re.compile(
    r"""import (?:[\w*{][^;'"]{0,500}?\sfrom )?['"]|export (?:const|let|var|function|default|class|async|\{|\*)"""
    r"""|-+8<-+|\[!(?:INCLUDE|include|code[\w-]*|div|VIDEO)\b|@include[ (:]|!include |\{!.*!\}$|\\begin\{"""
)
# Shortcodes and Liquid's blocks whose content is code, whatever it would be as Markdown.
_OF_CODE = "highlight|code|codeblock|mermaid|katex|math|chart|goat|plantuml|comment|schema"
CODE_BLOCK = re.compile(
    rf"^[ \t]*\{{(?:\{{[<%]|%-?) *({_OF_CODE})\b[^\n]*(?<!/>\}}\}})(?<!/%\}}\}})\n"
    r"(?:(?!\{(?:\{[<%]|%-?) *\1\b).)*?\{(?:\{[<%] */|%-? *end)\1\b[^\n]*",
    re.MULTILINE | re.DOTALL,
)
# In YAML, TOML or JSON.
FRONT_MATTER = re.compile(
    r"(---|\+\+\+) *\n\s*(?=[\w\"'][^\n]*?[:=]|#|\[)(?:[^\n]*\n)*? ?(?:\1|\.\.\.) *(?:\n|\Z)"
    r"|(?:;;; *\n *)?\{ *\n\s*\"(?:[^\n]*\n)*? ?\} *(?:\n ?;;; *)?(?:\n|\Z)"
)
