"""Looking the current segment, or a phrase, up in a project's memories and glossaries."""

from rapidfuzz.fuzz import ratio

from dragoman.assistance.word_origins import DraftSources
from dragoman.formats.units import Origin
from dragoman.glossary.concordance import find_phrase
from dragoman.glossary.dictionaries.collection import Article, find_articles
from dragoman.glossary.hits import TermHit
from dragoman.library.database import Library
from dragoman.memory.entries import Entry
from dragoman.memory.matches import Match
from dragoman.memory.score import Label
from dragoman.operations.editor.answers import FoundTerm, SegmentLookup, Suggestion, UsageExample, provenance
from dragoman.operations.editor.highlights import Highlight, Line, Look, tracked_changes
from dragoman.projects.offers import offers_of
from dragoman.projects.project import get_project
from dragoman.projects.resources import open_memories, open_terminology
from dragoman.projects.segments import Row, in_contexts, rows
from dragoman_messages.message import Message

_LABEL_CODES = {
    Label.CONTEXT: "editor.match-context",
    Label.CASE: "editor.match-case",
    Label.PUNCTUATION: "editor.match-punctuation",
    Label.TAGS: "editor.match-tags",
    Label.SUBSTITUTED: "editor.match-substituted",
    Label.VALUES: "editor.match-values",
    Label.VARIANT: "editor.match-variant",
    Label.REVERSE: "editor.match-reverse",
    Label.CONFLICT: "editor.match-conflict",
    Label.PENALTY: "editor.match-penalty",
    Label.DOUBTFUL: "editor.match-doubtful",
}


class LookupService:
    def __init__(self, project_id: int) -> None:
        self._library = Library()
        project = get_project(self._library, project_id)
        self._languages = project.job.source_language, project.job.target_language
        self._memories = open_memories(self._library, project)
        self._terminology = open_terminology(self._library, project)
        self._memories.prepare()

    def look_up(self, segment_id: int, minimum: int) -> SegmentLookup:
        """Return a segment's terms, and its matches that score at least `minimum`."""
        found = list(rows(self._library, [segment_id]))
        for segment in in_contexts(self._library, found):
            before, after = (side.plain if side else "" for side in (segment.before, segment.after))
            matches = self._memories.search(
                segment.source, before=before, after=after, key=segment.key, minimum=minimum
            )
            terms = self._terminology.find(segment.source.plain)
            return SegmentLookup(segment_id, list(map(self._suggestion, matches)), list(map(_term, terms)))
        return SegmentLookup(segment_id, [], [])

    def draft_sources(self, ids: list[int]) -> dict[int, DraftSources | None]:
        """Return what each segment's draft was made from, or None where its target began as no machine's."""
        return {row.id: self._sources_of(row) for row in rows(self._library, ids)}

    def concordance(self, phrase: str, in_target: bool) -> list[UsageExample]:
        examples = []
        for found in find_phrase(self._memories, phrase, in_target=in_target, limit=50):
            highlights = tuple(Highlight(*span, Look.FOUND) for span in found.spans())
            source = Line(found.source, self._languages[0], () if in_target else highlights)
            target = Line(found.target, self._languages[1], highlights if in_target else ())
            examples.append(UsageExample(source, target, provenance(found.memory, found.entry), found.entry.id))
        return examples

    def copies_of(self, entry_id: int) -> tuple[str, list[Entry]]:
        """Return the name of an entry's memory, and its entries with the same wording, which are shown as one."""
        return self._memories.copies_of(entry_id)

    def articles(self, words: str, in_target: bool) -> list[Article]:
        """Return what the user's dictionaries say of a word or phrase of one side's language."""
        return find_articles(words, self._languages[in_target])

    def _sources_of(self, row: Row) -> DraftSources | None:
        """Find a draft's match and terms again. Of several matches, it followed the one that it is most like."""
        offers = offers_of(row)
        if not all(offer.origin in (Origin.REPAIR, Origin.NMT, Origin.LLM) for offer in offers):
            return None
        draft, score, matches = " ".join(offer.text for offer in offers), offers[0].match, []
        if score and offers[0].origin is not Origin.NMT:
            matches = [match.target.plain for match in self._memories.search(row.source, minimum=min(score, 99))]
        hits = (hit for hit in self._terminology.find(row.source.plain) if hit.enforced)
        terms = tuple(span for hit in hits if (span := self._terminology.find_used(hit, draft)))
        return DraftSources(draft, max(matches, key=lambda match: ratio(match, draft), default=""), terms)

    def _suggestion(self, match: Match) -> Suggestion:
        caption = *(Message(_LABEL_CODES[label]) for label in match.labels), *provenance(match.memory, match.entry)
        source = tracked_changes(match.source, match.query, self._languages[0])
        return Suggestion(match.target, Origin.MEMORY, match.score, caption, source, match.entry.id)


def _term(hit: TermHit) -> FoundTerm:
    concept = hit.concept
    remarks = Message("editor.do-not-translate") if hit.do_not_translate else "", hit.doubt, concept.subject
    return FoundTerm(
        Highlight(*hit.span, Look.TERM),
        hit.source.text,
        tuple(term.wording for term in (*hit.accepted, *hit.offered)),
        tuple(term.text for term in hit.forbidden),
        tuple(part for part in (*remarks, concept.definition, concept.value_of("note")) if part),
        concept.id,
    )
