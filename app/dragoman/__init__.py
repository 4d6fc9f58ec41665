"""A translator's workbench that runs wholly on the translator's machine.

These names are its Python API, which docs/reference/python.md describes. Every other module may change.
"""

__all__ = [
    "Check", "Comparison", "Document", "DragomanError", "FileResult", "Finding", "Format", "MemoryMatch",
    "ProjectHandle", "SegmentResult", "Severity", "Slot", "Tag", "TagKind", "TermMatch", "Text", "TextResult",
    "Translation", "Unit", "check", "check_file", "create_project", "find_terms", "open_project", "search_memory",
    "translate", "translate_file", "verbatim",
]  # fmt: skip

TYPE_CHECKING = False  # as typing's, which takes longer to import than all the rest of this module
if TYPE_CHECKING:
    from dragoman.api.functions import check, check_file, find_terms, search_memory, translate, translate_file
    from dragoman.api.project import ProjectHandle, create_project, open_project
    from dragoman.api.results import FileResult, MemoryMatch, SegmentResult, TermMatch, TextResult
    from dragoman.formats.document import Document, Format, Slot
    from dragoman.formats.units import Translation, Unit
    from dragoman.quality.checks import Check
    from dragoman.quality.comparison import Comparison
    from dragoman.quality.findings import Finding, Severity
    from dragoman.text.tagged import Tag, TagKind, Text
    from dragoman_messages.errors import DragomanError
    from dragoman_messages.message import verbatim
else:
    # Each name is loaded at its first use, as every command imports this package and most need little of it.
    _NAMES = {
        "dragoman.api.functions": "check check_file find_terms search_memory translate translate_file",
        "dragoman.api.project": "ProjectHandle create_project open_project",
        "dragoman.api.results": "FileResult MemoryMatch SegmentResult TermMatch TextResult",
        "dragoman.formats.document": "Document Format Slot",
        "dragoman.formats.units": "Translation Unit",
        "dragoman.quality.checks": "Check",
        "dragoman.quality.comparison": "Comparison",
        "dragoman.quality.findings": "Finding Severity",
        "dragoman.text.tagged": "Tag TagKind Text",
        "dragoman_messages.errors": "DragomanError",
        "dragoman_messages.message": "verbatim",
    }

    def __getattr__(name: str) -> object:
        from importlib import import_module

        for module, names in _NAMES.items():
            if name in names.split():
                return getattr(import_module(module), name)
        raise AttributeError(f"module 'dragoman' has no attribute '{name}'")

    def __dir__() -> list[str]:
        return __all__
