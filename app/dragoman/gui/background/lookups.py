"""A process that keeps a project's memories and glossaries open, and answers for the current segment."""

from dragoman.formats.units import Origin
from dragoman.glossary.hits import TermHit
from dragoman.gui.background.answers import Example, Found, Suggestion, TermFound, provenance
from dragoman.gui.marks import Line, Look, Mark, tracked
from dragoman.gui.wording import joined
from dragoman.library.database import Library
from dragoman.memory.matches import Match
from dragoman.memory.score import Label
from dragoman.projects.project import get_project
from dragoman.projects.resources import open_memories, open_terminology
from dragoman.projects.segments import in_contexts, rows
from dragoman_messages.progress import Notify

_LABELS = {
    Label.CONTEXT: "same context",
    Label.CASE: "case differs",
    Label.PUNCTUATION: "punctuation differs",
    Label.TAGS: "tags differ",
    Label.SUBSTITUTED: "values filled in",
    Label.VARIANT: "another regional variant",
    Label.REVERSE: "translated the other way",
    Label.CONFLICT: "several translations",
}


class Lookups:
    def __init__(self, project_id: int, notify: Notify) -> None:
        self._library = Library()
        project = get_project(self._library, project_id)
        self._languages = project.job.source_language, project.job.target_language
        self._memories = open_memories(self._library, project)
        self._terminology = open_terminology(self._library, project)
        self._memories.prepare()

    def look_up(self, segment_id: int, minimum: int) -> Found:
        found = list(rows(self._library, [segment_id]))
        for segment in in_contexts(self._library, found):
            before, after = (side.plain if side else "" for side in (segment.before, segment.after))
            matches = self._memories.search(
                segment.source, before=before, after=after, key=segment.key, minimum=minimum
            )
            terms = self._terminology.find(segment.source.plain)
            return Found(segment_id, list(map(self._suggestion, matches)), list(map(_term, terms)))
        return Found(segment_id, [], [])

    def concordance(self, phrase: str, in_target: bool) -> list[Example]:
        examples = []
        for found in self._memories.concordance(phrase, in_target=in_target, limit=50):
            marks = tuple(Mark(*span, Look.FOUND) for span in found.spans())
            source = Line(found.source, self._languages[0], () if in_target else marks)
            target = Line(found.target, self._languages[1], marks if in_target else ())
            examples.append(Example(source, target, provenance(found.memory, found.entry)))
        return examples

    def _suggestion(self, match: Match) -> Suggestion:
        caption = joined(*(_LABELS.get(label, label) for label in match.labels), provenance(match.memory, match.entry))
        source = tracked(match.source, match.query, self._languages[0])
        return Suggestion(match.target, Origin.MEMORY, match.score, caption, source)


def _term(hit: TermHit) -> TermFound:
    concept = hit.concept
    remarks = hit.do_not_translate and "do not translate", hit.doubt, concept.subject, concept.definition
    return TermFound(
        Mark(*hit.span, Look.TERM),
        hit.source.text,
        tuple(term.wording for term in (*hit.accepted, *hit.offered)),
        tuple(term.text for term in hit.forbidden),
        joined(*remarks, concept.value_of("note")),
        concept.id,
    )
