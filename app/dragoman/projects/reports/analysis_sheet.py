"""An analysis as a spreadsheet for the client."""

from collections.abc import Sequence
from pathlib import Path

from dragoman.projects.reports.analysis import TABLE_HEADER, Analysis, Rates, combined
from dragoman.projects.reports.tables import Table, save_workbook


def save_analysis(analyses: Sequence[Analysis], rates: Rates, path: Path, *, replace: bool = False) -> None:
    """One sheet: all files together, if there are several, and then each file."""
    shown = [combined(analyses), *analyses] if len(analyses) > 1 else analyses
    tables = [Table(analysis.name, TABLE_HEADER, analysis.table(rates), has_total=True) for analysis in shown]
    save_workbook("Analysis", tables, path, replace=replace)
