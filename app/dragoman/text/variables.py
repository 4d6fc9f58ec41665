"""How formatters, template languages and mail-merge programs write their variables.

The patterns are for `regex.VERBOSE`. Every repetition is bounded or possessive, so that a search stays linear.
"""

import regex

_ARGUMENT = r"(?:\d{1,2}\$(?:\(\w+\))?|\([\w. -]{1,60}\)|<\w+>|\[\d\]|\d:|<)?"
_WIDTH = r"(?:\d{1,3}|\*(?:\d\$)?)?(?:\.(?:\d{1,3}|\*(?:\d\$)?))?"
# Of C, Objective-C, Swift, Python, PHP, Perl, Ruby, Java, Go, JavaScript, awk, Lua, Tcl, Pascal, Lisp and GCC. Only the
# usual conversions may run into a word, as in %dpx: the others would be found in German's %-Satz.
PRINTF = rf"""
    %(?:\d{{1,2}}\$)?\#@[\w.-]+@
  | %arg(?![a-z])
  | %{_ARGUMENT}[-+\#0',(_^]{{0,3}}{_WIDTH}
    (?: <PRI\w+> | [tT][A-Za-z](?![a-z]) | q[sDTE](?![a-z]) | (?:hh?|ll?|[zjtLq]|I(?:32|64)?)[diuxXo]
      | [lL]?[sdiufFgGeExXocpm@r] | [aAbBCDhHjOqSTUvVw](?!\p{{Ll}}) )
  | (?<!\d\s)%\ \d{{0,2}}(?:\.\d)?l?[df](?![\w'’.])
"""
_DATE_FIELD = r"%[-_0^\#:]?[EO]?[A-Za-z](?![a-z]{2})"
# What messages and letters are commonly filled with. These tell a variable from a word where its signs do not.
_FIELD_WORD = (
    r"(?i:(?:first|last|full|sur|user|file|site)?name|user|site|count|number|title|date|time|type|label|path|url|link"
    r"|file|field|value|message|e?mail|address|amount|total|company|customer|city|phone|code|id)"
)
_FIELD_NAME = rf"{_FIELD_WORD}(?:[_A-Z-]\w{{1,40}})?(?!\w)"
_NAME = r"[A-Za-z_][\w.:-]{0,60}(?<=[^\W_])"
_PERCENT = rf"""
    %%{_NAME}%% | %%=[^%\n]{{1,200}}=%%
    # Symfony, Windows and mail merges, but not two of printf's with a word between them: %dx%d, %sSettings%s.
  | (?<!\d)%(?!\w%|(?:ll?|z)[dux]%|[\w.:-]{{2,3}}%[\w@.(]|s[\w.-]{{0,60}}%s(?!\w)){_NAME}(?:\(x86\))?%
  | (?<!(?<!%)\d)(?!(?<=\d\s)%(?:ig|-\p{{L}}{{2}}))
    (?: %[0-9A-F]{{2}}(?:%[0-9A-F]{{2}})+  # a character in an address, which only looks like them
      | %\d{{1,2}}![\w.*\#-]{{1,8}}! | %\d{{1,2}}%(?![\w%]) | %\|[\w$+\#.-]{{1,12}}\|  # Windows and Boost
      | %(?!id|PRI){_FIELD_NAME} | %[A-Z]{{5}}[A-Z_]{{0,40}}(?![\w%])  # Drupal and LibreOffice
      | %L[1-9n] | %E[xXcCyY](?!\w) | {PRINTF} | {_DATE_FIELD} | %<\w+>
      | %[1-9](?!\d|[.,]\d|['’]\p{{L}}{{2}}) | (?<=%9\D{{0,80}})%1\d(?!\d)  # Qt, but not Turkish's %5'lik
    )
"""
_BRACES = r"""
    \{\{\{?(?:[^{}\n]|\{[^{}\n]{0,100}\}){1,300}+\}\}\}?  # Mustache, Jinja, Liquid, Angular, Vue, Go, i18next
  | \{%(?:(?!%\}|\{%).){1,300}+%\} | \{\#[^{}\#\n]{1,200}\#\} | \{\*[^{}*\n]{1,200}\*\} | \{!![^{}!\n]{1,200}!!\}
  | [$%\#*@]?\$?\{[\w.:!,\#<>^+$\[\]-]{0,60}+\}
    # Shells, JavaScript, JSP, Ruby, Velocity and Thymeleaf, but not a manual's description of their syntax.
  | (?:\$!?|[%\#*@])\{(?![%>]|\ and\ |[^{}]{0,20}[BI]<)(?:[^{}\n]|\{[^{}\n]{0,60}\}){1,200}+\}
  | \{\w+,\ ?-?\w+(?:[,:]\ ?[^{}\n]{1,60})?\}  # ICU, Java and .NET
  | \{[\w.\[\]]{0,60}+(?:![rsa])?[:|]  # with a format, in Python, .NET and Rust, but not with words
      (?!\ \p{L}|[^{}]{0,60}?[aeiou][a-z]{0,20}+\ \p{L})(?:[^{}\n]|\{\w*\}){1,60}+\}
  | \{\ ?(?:[$/\#:@!][A-Za-z_]|-[a-z]|[A-Za-z][\w.]{0,40}\(|["'][^{}\n]?["']|[a-z]+\ (?:\$|\w+=))
      [^{}\n]{0,200}+\}  # Smarty, Fluent, Svelte, Salesforce, vue-i18n
  | \{'[{}]'\} | \{\ [A-Za-z_][\w.-]{0,60}\ \} | \{\ ?MERGEFIELD\ [^{}\n]{1,80}\}
"""
_DOLLAR = r"""
    \$t\([\w.:{}-]{1,80}(?:,\ ?\{[^()\n]{0,120}\})?\)
  | \$[A-Za-z_][\w@]{0,60}\$(?![A-Za-z_{]\w) | \$\([A-Za-z_][\w.:-]{0,60}\)  # Chrome; Make and MSBuild
  | (?<!\w)\$!?(?:[A-Za-z_]\w+|[a-z](?!\w))(?:(?:->|\.(?=[a-z]))\w+|\[[\w'"$]{1,40}\])*+(?:\(\))?
"""
_MERGE_FIELDS = r"""
    # Wikis and typists put words between these signs too, so a name does not begin or go on as a sentence does.
    \[\[\ ?(?!(?i:the|an?)\ )[\p{L}_$][^\[\]\n|,;!?]{0,60}\]\]
  | (?<![\w\]])\[(?:[A-Z][a-z]{2,20}){1,3}(?:Name|Version|Folder|Dir|Path|Code)\](?![(\[])  # Windows Installer
  | \[%[^\[\]\n]{1,120}%\] | \[\(\$\{[^{}\n]{1,80}\}\)\] | \[\$[\w.-]{1,60}\$?\]
  | \[_\d\] | \[[a-z][\w-]{0,40}(?::[a-z][\w-]{0,40}){1,5}\]  # Maketext; Drupal's tokens
  | \*\|[^|\n]{1,80}\|\* | \#\#\w[\w.-]{0,60}\#\# | (?<![\w\#])\#[A-Z][A-Z\d_]{1,40}\#
  | @@\w[\w.-]{0,60}@@ | (?<![\w@])@[A-Z][A-Z\d_]{1,40}@ | (?<!\w)__[A-Z][A-Z\d_]{0,40}__(?!\w)
  | <<(?!<|(?i:the|an?)\ )[A-Za-z][\w .:-]{0,40}(?<!\ )>>
    # Word's fields. Guillemets are also quotation marks, so the name must look like a field's.
  | «(?:[A-Za-z]\w{0,40}?(?:_|[a-z][A-Z]|[a-z]\d|:[A-Z])\w{0,40}+
      | (?i:(?:first|last|full|sur|company|customer|client)\ ?name|name|title|salutation|company|address|street|city
          |state|zip|postcode|country|e-?mail|phone|date|amount|next\ record|vorname|nachname|anrede))»
"""
_OTHERS = r"""
    <%(?:(?!%>|<%).){1,300}+%> | <\?(?:php\s|=)(?:(?!\?>|<\?).){1,300}+\?>  # ERB, EJS, JSP, ASP; PHP
  | </?[\#@][a-z][^<>\n]{0,200}>  # FreeMarker
  | \\\((?![adlrco]q\))[A-Za-z_][\w.]{0,60}(?:\([^()\n]{0,40}\))?\)  # Swift, but not a manual page's quotation mark
  | (?<=\])\(inflect:\ true\)  # Apple's agreement of words
  | &[a-z]{3,20}(?:[A-Z.][a-z]{2,20}){1,5};  # an entity of the program's own
  | (?<!\w)@(?:\.[a-z]+)?:(?:\w+(?:[.-]\w+)*|\([\w.-]+\)|\{[^{}\n]{1,60}\})  # vue-i18n's links
  | (?<![\w@.])@(?:Model|ViewBag)(?:\.\w+)+  # Razor
    # Laravel, and emoji by name. In French, a colon after a space may well run into a word with a capital.
  | (?<=^|[\s("'“„«‘>\#]):(?:[a-z][a-z0-9_+-]{1,60}:|[a-z][a-zA-Z0-9_+]+)(?!\w)
  | (?<=^|\s):(?:[A-Z_]{3,}|(?<=^:)[A-Z]\w+|Attribute|Name|Other|Value|User)(?!\w)
  | (?<=^|\|\ ?)[\[\]](?:-?\d+|-Inf),\ ?(?:\d+|\*|\+?Inf)[\[\]](?=.{0,300}\||(?<=\|.{5,12}))  # its ranges of counts
  | (?<![\w~/])~(?:\d{0,2}(?:,\d{0,2}){1,3})?[:@]{0,2}(?:[AaSsDd%]|(?<=[\d,:@])[FfRr$])(?![\w/]) | (?<=\p{L})~:P  # Lisp
"""
# Drupal's @count and !link, the __count__ of early i18next, and SendGrid's -firstName-.
_BY_NAME = rf"""
    (?<=^|[\s("'“„«‘>])[@!](?=[a-z]){_FIELD_NAME}(?!\.\w) | (?<!\w)__(?=[a-z]){_FIELD_WORD}(?:[A-Z][a-z]+)*__(?!\w)
    # Hyphens also serve as dashes, so the name must be of several words.
  | (?<![\w-])-[a-z]{{2,20}}+(?:[A-Z_][a-zA-Z]{{1,20}}+){{1,4}}+-(?![\w-])
"""
VARIABLE = rf"""
    (?=[%{{$\#*@\[\]_<«\\:~!&(-]) (?: {_PERCENT} | {_BRACES} | {_DOLLAR} | {_MERGE_FIELDS} | {_OTHERS} | {_BY_NAME}
    )
"""

# The number that chooses a plural form.
COUNT = regex.compile(r"%(?:\d\$|\(\w+\))?'?[lz]*[diu]|%?\{+\s?(?:count|num|n)\s?\}+|%\((?:count|num|n)\)s|%arg|%L?n")

_DIRECTIVE = regex.compile(PRINTF, regex.VERBOSE)
_POSITION = regex.compile(r"(?<=^%)(?:(\d+)\$|\[(\d)\]|(\d):)")
_NAMED = regex.compile(r"%(?:\([^()]+\)|<\w+>|<|m$|arg)")
_FIELD = regex.compile(_DATE_FIELD, regex.VERBOSE)
_ONLY_IN_DATES = regex.compile(r"%[-_0^#:]?[EO]?[YyHIMBZ]")
_WORDS_IN_SIGNS = regex.compile(
    r"(?:\[\[|<<)\p{Lu}\p{Ll}+(?: \p{Lu}\p{Ll}+)+(?:\]\]|>>)"
    r"|\{\p{Ll}+(?:(?:\|\p{Ll}+)+|, (?!number|spellout|ordinal|duration)\p{Ll}+)\}"
)
_NAMES_A_FIELD = regex.compile(rf"\b{_FIELD_WORD}\b")
_PARTS_OF_DATES = {
    "year": "YyGgCxcFD", "month": "mbBhxcFD", "day": "dejxcFD", "weekday": "aAuw", "week": "UVW", "hour": "HIklXcTRr",
    "minute": "MXcTRr", "second": "SsXcTr", "time zone": "zZ", "": "pPfLNnt",
}  # fmt: skip


def may_be_wording(variable: str) -> bool:
    """Tell whether people write it as text too: a wiki's [[New Zealand]], a manual's {yes|no}, the set {red, green}."""
    return _WORDS_IN_SIGNS.fullmatch(variable) is not None and not _NAMES_A_FIELD.search(variable)


def is_printf(variable: str) -> bool:
    return _DIRECTIVE.fullmatch(variable) is not None


def takes_next_argument(variable: str) -> bool:
    """Tell whether it is filled by its order, as %s and {} are."""
    if variable.startswith(("{}", "{:", "{!r", "{!s")):
        return True
    return is_printf(variable) and not _POSITION.search(variable) and not _NAMED.match(variable)


def numbered(variables: list[str]) -> list[str]:
    """Spell each variable with its argument's position, so that "%s of %d" and "%2$d: %1$s" compare equal."""
    spelled, taken = [], 0
    for variable in variables:
        if takes_next_argument(variable):
            taken += 1 + (variable.count("*") if variable.startswith("%") else 0)  # a * takes the width as an argument
            variable = f"%{taken}${variable[1:]}" if variable[0] == "%" else f"{{{taken - 1}{variable[1:]}"
        elif (position := _POSITION.search(variable)) and not position[1]:
            variable = f"%{position[2] or int(position[3]) + 1}${variable[position.end() :]}"
        spelled.append(variable)
    return spelled


def is_date_format(variables: list[str]) -> bool:
    """Tell whether they are strftime's, which a translator may reorder, and exchange for the target's own."""
    return any(map(_ONLY_IN_DATES.fullmatch, variables)) and all(map(date_parts, variables)) and "%s" not in variables


def date_parts(variable: str) -> set[str]:
    """Return what a field of strftime shows: year, month and so on. "" is for what a language may omit."""
    letter = variable[-1] if _FIELD.fullmatch(variable) else "?"
    return {part for part, letters in _PARTS_OF_DATES.items() if letter in letters}
