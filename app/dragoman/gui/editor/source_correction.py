"""Correcting the current segment's source."""

from functools import partial

from dragoman.gui.dialogs.texts import SourceDialog
from dragoman.gui.editor.grid import Grid
from dragoman.gui.language import tr
from dragoman.operations.editor.edits import run_edit
from dragoman.projects.changes import Changed
from dragoman.projects.corrected_sources import source_in_file
from dragoman.projects.edits.source_correction import correct_source
from dragoman.projects.repeats import segments_with_source
from dragoman.text.tagged import Text

_MOST_AT_ONCE = 50  # repeats that are corrected while the window waits


def ask_for_correction(grid: Grid) -> None:
    session, segment = grid.session, grid.require_editable()

    def tell(changed: Changed) -> None:
        if count := len(changed.segments):
            session.hint(tr("The source is changed in {count:# segment|# segments}, now unconfirmed", count=count))

    def save(source: Text) -> None:
        edit = partial(correct_source, segment_id=segment.id, source=source)
        if len(segments_with_source(session.library, segment.repeat)) > _MOST_AT_ONCE:
            session.bulk_job(tr("Correcting the source"), run_edit, edit).then(tell)
        else:
            tell(session.do(edit))

    SourceDialog(grid, segment.source, source_in_file(session.library, segment), grid.source.offset, save).open()
