"""The programs that read message files, as judges of what we write."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

MSGFMT, JAVAC = shutil.which("msgfmt"), shutil.which("javac")
# Debian builds ICU's binding for its own Python, which need not be ours.
_SYSTEM_PYTHON = "/usr/bin/python3"
_HAS_ICU = any(Path("/usr/lib/python3/dist-packages").glob("icu/_icu*"))

needs_msgfmt = pytest.mark.skipif(not MSGFMT, reason="gettext is not installed")
needs_icu = pytest.mark.skipif(not _HAS_ICU, reason="python3-icu is not installed")
needs_java = pytest.mark.skipif(not JAVAC, reason="no Java development kit is installed")

_ICU = """
import icu, json, sys
print(json.dumps([
    str(icu.MessageFormat(message, icu.Locale(language)).format([*values], [*map(icu.Formattable, values.values())]))
    for message, language, values in json.load(sys.stdin)
]))
"""
_JAVA = """
public class Judge {
    public static void main(String[] none) throws Exception {
        for (String line : new String(System.in.readAllBytes(), "UTF-8").split("\\n"))
            System.out.write((java.text.MessageFormat.format(line, "A", 2) + "\\n").getBytes("UTF-8"));
        System.out.flush();
    }
}
"""


def _output(command, given):
    return subprocess.run(command, input=given, capture_output=True, check=True, encoding="utf-8").stdout


def icu_shows(cases):
    """For each (message, language, values)."""
    return json.loads(_output([_SYSTEM_PYTHON, "-c", _ICU], json.dumps(cases)))


def java_shows(messages, folder):
    """With A for {0} and 2 for {1}."""
    (folder / "Judge.java").write_text(_JAVA)
    return _output([Path(JAVAC).with_name("java"), folder / "Judge.java"], "\n".join(messages)).splitlines()


def msgfmt_errors(data):
    """Drafts count too, as they are delivered."""
    command = [MSGFMT, "--check-format", "--check-domain", "--check-header", "--use-fuzzy", "-o", "-", "-"]
    result = subprocess.run(command, input=data, capture_output=True, check=False)
    lines = result.stderr.decode(errors="replace").splitlines()
    return [line for line in lines if "warning:" not in line] if result.returncode else []
