"""Further conditions for the filter, the order of the rows, and saving the whole filter under a name."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QDateTime, Qt
from PySide6.QtWidgets import QDateTimeEdit, QSpinBox, QWidget

from dragoman.formats.places import PlaceKind
from dragoman.formats.units import Origin
from dragoman.gui.dialogs.base import Dialog
from dragoman.gui.language import capitalised, joined, tr, worded
from dragoman.gui.widgets import ValueBox, button, field, form, label, row
from dragoman.projects.criteria import ANY_MATCH, Criteria, Repetitions, SortOrder

_REPETITIONS = {
    Repetitions.ANY: tr("Any"),
    Repetitions.REPEATED: tr("Only repeated sources"),
    Repetitions.FIRST: tr("The first of each repeated source"),
    Repetitions.ONCE: tr("Each source once"),
}
_ORIGINS: dict[tuple[Origin, ...], str] = {
    (): tr("Any"),
    (Origin.PERSON,): tr("Typed or edited"),
    (Origin.MEMORY,): tr("From the memory"),
    (Origin.REPEAT,): tr("From a repeat"),
    tuple(origin for origin in Origin if origin.is_machine): tr("From a machine"),
    (Origin.REPAIR,): tr("A match, adapted by machine"),
    (Origin.FILE,): tr("Came with the file"),
    (Origin.COPY,): tr("A copy of the source"),
}
_TIMES = {
    "": tr("At any time, or never"),
    "1h": tr("In the last hour"),
    "today": tr("Today"),
    "yesterday": tr("Since yesterday"),
    "7d": tr("In the last seven days"),
}
_CHOSEN_TIME = "chosen"
_ORDERS = {
    SortOrder.READING: tr("Reading order"),
    SortOrder.LONGEST: tr("Longest first"),
    SortOrder.SHORTEST: tr("Shortest first"),
    SortOrder.FREQUENT: tr("Most repeated first"),
    SortOrder.RISKY: tr("Riskiest first"),
}


def describe_criteria(criteria: Criteria) -> str:
    """Return the conditions that are set, and the order, in one line."""
    (lowest, highest), since = criteria.match, criteria.changed_since
    when = tr("Changed: {time}", time=_TIMES[since]) if since in _TIMES else tr("Changed since {time}", time=since)
    parts = (
        (criteria.repetitions is not Repetitions.ANY, _REPETITIONS[criteria.repetitions]),
        (criteria.match != ANY_MATCH, tr("Match of {lowest} to {highest}%", lowest=lowest, highest=highest)),
        (criteria.origins, _origins(criteria)[criteria.origins]),
        (criteria.places, _named(criteria.places)),
        (criteria.author, tr("By {author}", author=criteria.author)),
        (since, when),
        (criteria.order is not SortOrder.READING, _ORDERS[criteria.order]),
    )
    return joined(*(text for is_set, text in parts if is_set))


class CriteriaDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        criteria: Criteria,
        authors: Sequence[str],
        kinds: Sequence[PlaceKind],
        name: str,
        apply: Callable[[Criteria, str], object],
        delete: Callable[[], object],
    ) -> None:
        """`name` is that of the saved filter in use, if any. `apply` is also given the name to save under, if any."""
        super().__init__(parent, tr("Filter and sort"), 480)
        self.repetitions = ValueBox(tr("Repetitions"), _REPETITIONS, criteria.repetitions)
        self.lowest = _percentage(tr("Lowest match"), criteria.match[0])
        self.highest = _percentage(tr("Highest match"), criteria.match[1])
        self.origin = ValueBox(tr("Origin"), _origins(criteria), criteria.origins)
        places = {each: _named(each) for each in ((), *((kind,) for kind in kinds), criteria.places)}
        self.place = ValueBox(tr("Place"), places, criteria.places)
        names = {"": tr("Anyone")} | {each: each for each in (*authors, criteria.author) if each}
        self.author = ValueBox(tr("Last changed by"), names, criteria.author)
        since = criteria.changed_since
        times = _TIMES | {since: _TIMES.get(since, since), _CHOSEN_TIME: tr("Since this time:")}
        self.changed = ValueBox(tr("Changed"), times, since)
        self.moment = QDateTimeEdit(QDateTime.currentDateTime().date().startOfDay(), calendarPopup=True)
        self.moment.setDisplayFormat("yyyy-MM-dd HH:mm")
        self.moment.setAccessibleName(tr("Changed since"))
        self.moment.hide()
        self.changed.currentIndexChanged.connect(lambda: self.moment.setVisible(self.changed.value == _CHOSEN_TIME))
        self.order = ValueBox(tr("Order"), _ORDERS, criteria.order)
        self.name = field(tr("Save as"), hint=tr("Optional: a name to use it again by"))
        fields = form(
            self.repetitions,
            (tr("Match"), row(self.lowest, label(tr("to"), "muted"), self.highest, None)),
            self.origin,
            self.place,
            self.author,
            (tr("Changed"), row(self.changed, self.moment, stretch=[1])),
            self.order,
            self.name,
        )

        def delete_and_close() -> None:
            delete()
            self.accept()

        note = label(tr("These add to what the bar above the grid finds and shows."), "muted", wrap=True)
        deleting = [button(tr("Delete {name}", name=name.replace("&", "&&")), delete_and_close)] if name else []
        showing = self.primary(tr("Show"), lambda: apply(self._criteria(), self.name.text().strip()))
        self.lay_out(note, fields, buttons=[*deleting, showing])
        fields.setRowVisible(self.place, len(kinds) > 1 or bool(criteria.places))
        self.repetitions.setFocus(Qt.FocusReason.TabFocusReason)

    def _criteria(self) -> Criteria:
        lowest, highest = sorted((self.lowest.value(), self.highest.value()))
        return Criteria(
            repetitions=self.repetitions.value,
            match=(lowest, highest),
            origins=self.origin.value,
            author=self.author.value,
            changed_since=self._since(),
            order=self.order.value,
            places=self.place.value,
        )

    def _since(self) -> str:
        if self.changed.value == _CHOSEN_TIME:
            return self.moment.dateTime().toString(Qt.DateFormat.ISODate)[:16].replace("T", " ")
        return self.changed.value


def _origins(criteria: Criteria) -> dict[tuple[Origin, ...], str]:
    """Return the origins to choose from, with any other set that was saved on the command line."""
    return _ORIGINS | {criteria.origins: _ORIGINS.get(criteria.origins) or ", ".join(criteria.origins)}


def _named(kinds: Sequence[PlaceKind]) -> str:
    return capitalised(", ".join(worded(kind.description) for kind in kinds)) or tr("Any")


def _percentage(name: str, value: int) -> QSpinBox:
    box = QSpinBox(suffix="%", minimum=ANY_MATCH[0], maximum=ANY_MATCH[1])
    box.setAccessibleName(name)
    box.setValue(value)
    return box
