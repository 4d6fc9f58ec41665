"""Short ways to read and translate a file that a test holds as a string."""

from dragoman.formats.export import translated_bytes
from dragoman.formats.reading import read_bytes
from dragoman.formats.units import Origin, Translation
from dragoman.text.tagged import Text


def opened(name, content, target="de"):
    return read_bytes(name, content.encode() if isinstance(content, str) else content, target)


def sources(name, content, target="de"):
    return [str(unit.source) for unit in opened(name, content, target).units]


def written(name, content, targets, source="en", target="de", **details):
    """The result's bytes. `targets` maps units' sources to their translations, both with tags shown as <1>."""
    original = opened(name, content, target)
    assert set(targets) <= {str(unit.source) for unit in original.units}
    translations = {
        unit.address: Translation(Text.parse(targets[str(unit.source)], unit.source), origin=Origin.NMT, **details)
        for unit in original.units
        if str(unit.source) in targets
    }
    return translated_bytes(original, translations, source, target)


def rewritten(*arguments, **options):
    return written(*arguments, **options).decode()
