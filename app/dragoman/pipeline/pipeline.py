"""Drafting segments: first the memory, then a model, then tags and checks."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from dragoman.formats.units import Origin
from dragoman.pipeline import rounds
from dragoman.pipeline.context.address import SAMPLE, TranslatedSoFar
from dragoman.pipeline.context.drafter import ContextDrafter
from dragoman.pipeline.context.surroundings import with_shared_neighbours
from dragoman.pipeline.drafts.choosing import DraftChooser
from dragoman.pipeline.drafts.correcting import TypoCorrector
from dragoman.pipeline.job import Draft, EngineChoice, Job, Preset, Segment, joined_reasons
from dragoman.pipeline.loaded_models import LoadedModels
from dragoman.pipeline.pseudo import pseudo
from dragoman.pipeline.rounds import Service, Work
from dragoman.pipeline.sentences.model_input import ModelInput
from dragoman.pipeline.sentences.pieces import needs_translating
from dragoman.pipeline.sentences.tidying import clause_numbers_of, localised, with_margins
from dragoman.quality.checker import Checker
from dragoman.quality.comparison import Side, is_plural_form
from dragoman.quality.findings import Finding, Severity, no_translation
from dragoman.quality.language import foreign_language
from dragoman.quality.scoring import TranslationToScore, has_risk, has_risk_model
from dragoman.quality.verdict import Score, TranslationToCheck, Verdict, verdicts_on
from dragoman.text.as_you_type import is_code
from dragoman.text.tagged import Tag, Text
from dragoman.text.typography import (
    allows_straight_quotes,
    prefers_straight_apostrophes,
    quotation_marks,
    typeset,
    with_curly_apostrophes,
)
from dragoman_engines.contract import Priority, SentencePair
from dragoman_messages.message import Message
from dragoman_messages.progress import Notify, Progress, no_notice, no_progress
from dragoman_models.catalogue import ENCODER
from dragoman_models.closing import Closing
from dragoman_models.installed import find_installed
from dragoman_models.languages import base_language, language_name, same_language

if TYPE_CHECKING:
    from dragoman.glossary.matching import Terminology
    from dragoman.memory.matches import Match
    from dragoman.memory.search import Memories
    from dragoman.pipeline.references import SeveralMemories
    from dragoman.pipeline.renderings.following import RenderingFollower
    from dragoman.quality.usage.checker import UsageChecker

# Segments are sorted by length among this many, which bounds memory and keeps roughly to the document's order.
_WINDOW = 3000
# Weaker matches still help a model a little, but showing one doubles the work.
LEAST_SHOWN = {Preset.FAST: 50, Preset.BALANCED: 40, Preset.BEST: 30}
_LEAST_MATCH = 50
# The codes of what is said about a match, by its label.
_DOUBTS = {
    "conflict": "pipeline.match-conflict",
    "variant": "pipeline.match-variant",
    "reverse": "pipeline.match-reverse",
}


class Pipeline(Closing):
    """Drafts and judges segments. It is for one thread, and its models stay loaded until it is closed."""

    def __init__(
        self,
        job: Job,
        memories: "Memories | SeveralMemories | None" = None,
        terminology: "Terminology | None" = None,
        progress: Progress = no_progress,
        notify: Notify = no_notice,
        priority: Priority = Priority.BATCH,
        *,
        scoring: bool = True,
        alone: bool = False,
    ) -> None:
        self.job = job
        self._memories, self._progress, self._notify = memories, progress, notify
        self._judge = Service(self._verdicts)
        self._clause_numbers: set[str] = set()
        self.checker = Checker(*job.languages, terminology, job.brief.formality, self._clause_numbers)
        self.models = LoadedModels(job, self.checker, priority, progress, notify, scoring, alone, memories)
        self._corrector: TypoCorrector | None = None
        self._in_context = ContextDrafter(self.models, memories.sample if memories else lambda _: ())

    def know_clauses(self, numbers: Iterable[str]) -> None:
        """Take the clause numbers of the whole job, which the segments to be drafted may not show."""
        self._clause_numbers.update(numbers)

    def draft(
        self, segments: Sequence[Segment], translated: TranslatedSoFar | None = None
    ) -> Iterator[tuple[int, Draft]]:
        """Yield each segment's index and draft, as each is ready. Repeats that need no context are translated once."""
        segments = with_shared_neighbours(segments)
        if self.job.uses_models:
            self._in_context.address.read(translated or TranslatedSoFar())
        self._clause_numbers |= clause_numbers_of(segment.source.plain for segment in segments)
        if self.job.correct_source and self.job.uses_models:
            self._corrector = self._corrector or TypoCorrector(self.models)
            self._corrector.prepare(segment.source.spaced() for segment in segments)
        done, total = 0, sum(len(segment.source.plain) for segment in segments)
        drafted: dict[object, Draft] = {}
        task = Message("pipeline.translating")
        for start in range(0, len(segments), _WINDOW):
            repeats: dict[object, list[int]] = defaultdict(list)
            works: list[Work[Draft]] = []
            for index, segment in enumerate(segments[start : start + _WINDOW], start):
                matches = self._matches(segment)
                best = [(match.score, match.stored_target) for match in matches[:1]]
                context = self._in_context.key(segment)
                key = segment.source, segment.max_length, is_plural_form(segment.key), context, *best
                if key not in repeats:
                    works.append(_known(drafted[key]) if key in drafted else self._work(segment, matches))
                repeats[key].append(index)
            keys = list(repeats)
            self._progress(task, done, total)
            for number, draft in rounds.run(works):
                drafted[keys[number]] = draft
                self._in_context.note(segments[repeats[keys[number]][0]], draft)
                for index in repeats[keys[number]]:
                    yield index, draft
                    done += len(segments[index].source.plain)
                self._progress(task, done, total)

    def verdicts(self, items: Sequence[tuple[TranslationToCheck, bool]]) -> Iterator[Verdict]:
        """Judge translations that were not drafted here. Each comes with whether a machine made it."""
        works = [self._verdict(subject, by_machine, may_download=False) for subject, by_machine in items]
        found = dict(rounds.run(works))
        return (found[at] for at in range(len(items)))

    def usage_checker(self) -> "UsageChecker | None":
        """Return the check of usage, which needs all of a job's drafts. It runs where risks are estimated."""
        if not self.models.scoring or self.job.engine.is_trial:
            return None
        from dragoman.quality.usage.checker import UsageChecker

        languages, terminology = self.job.languages, self.checker.terminology
        return UsageChecker(languages, self.models.aligner, self._memories, terminology, notify=self._notify)

    @property
    def unifies_terms(self) -> bool:
        """Whether drafts take the memory's and each other's renderings. They always take the translator's."""
        return self.job.preset is not Preset.FAST

    @cached_property
    def follower(self) -> "RenderingFollower | None":
        """What gives a term one rendering in finished drafts. The encoder is never downloaded for this."""
        from dragoman.quality.risk import knows_language

        if not (self.job.uses_models and all(map(knows_language, self.job.languages)) and find_installed(ENCODER)):
            return None
        from dragoman.pipeline.renderings.following import RenderingFollower

        return RenderingFollower(self.models, self.checker, self._judged)

    def close(self) -> None:
        self.models.close()
        self.checker.close()
        if self._corrector:
            self._corrector.close()

    @cached_property
    def _chooser(self) -> DraftChooser:
        return DraftChooser(self.models, self._memories.by_meaning if self._memories else None)

    def _matches(self, segment: Segment) -> "Sequence[Match]":
        if not self._memories or self.job.engine.is_trial:
            return ()
        before, after = (side.plain if side else "" for side in (segment.before, segment.after))
        least = LEAST_SHOWN[self.job.preset] if self.job.uses_models else _LEAST_MATCH
        found = self._memories.search(segment.source, before=before, after=after, key=segment.key, minimum=least)
        return [match for match in found if not match.entry.is_doubtful]

    def _work(self, segment: Segment, matches: "Sequence[Match]") -> Work[Draft]:
        """Draft a segment from the memory or as a copy where that will do, and otherwise with the models."""
        job, source = self.job, segment.source
        if job.engine is EngineChoice.COPY:
            return Draft(source, Origin.COPY)
        if job.engine is EngineChoice.PSEUDO:
            return Draft(pseudo(source), Origin.PSEUDO)
        score = matches[0].score if matches and matches[0].score >= _LEAST_MATCH else None
        if reusable := next((match for match in matches if match.reusable), None):
            return (yield from self._reused(segment, reusable))
        if not needs_translating(source.plain):
            target = localised(Side(source, job.source_language), job.target_language, self._clause_numbers)
            draft = Draft(target, Origin.COPY, Message("pipeline.reason-nothing-to-translate"))
            return (yield from self._judged(segment, draft))
        if not job.uses_models:
            return Draft(None, match=score)
        if self._is_in_the_target_language(source):
            language = language_name(base_language(job.target_language))
            reason = Message("pipeline.reason-in-target-language", language=language)
            notes: tuple[Finding, ...] = ()
            if same_language(job.source_language, job.target_language):
                notes = (Finding.of(Message("variant.unadapted"), Severity.WARNING),)
            return (yield from self._judged(segment, Draft(source, Origin.COPY, reason, score), notes))
        return (yield from self._by_models(segment, matches, score))

    def _by_models(self, segment: Segment, matches: "Sequence[Match]", score: int | None) -> Work[Draft]:
        model_input = ModelInput(segment.source)
        matches = [match for match in matches if self.models.may_see(match.entry)]
        examples = [_example(match, model_input) for match in matches]
        read, corrections = model_input.plain, tuple[SentencePair, ...]()
        if self._corrector:
            approved = " ".join(match.source.plain for match in matches)
            read, corrections = yield from self._corrector.corrected(read, approved)
        choice = yield from self._in_context.draft(self._chooser, segment, read, examples)
        if not choice.attempt.text:
            reason = Message("pipeline.reason-untranslatable")
            return Draft(None, reason=reason, match=score, verdict=Verdict((no_translation(),)))
        attempt, origin, reason = choice.attempt, choice.origin, choice.reason or Message("pipeline.reason-no-match")
        text = attempt.text
        if not attempt.adapted:  # a repaired match keeps the client's own typography
            text = typeset(segment.source.plain, text, self.job.target_language)
        target, tag_notes = yield from self._with_tags(model_input.to_place(text), Text(text))
        target = with_margins(segment.source, model_input.restored(target))
        if attempt.adapted:
            origin = Origin.REPAIR if origin is Origin.NMT and score else origin
            reason = joined_reasons(Message("pipeline.reason-follows-match", score=matches[0].score), choice.reason)
        if corrections:
            typos = [Message("pipeline.reason-typo", typo=typo, right=right) for typo, right in corrections]
            reason = joined_reasons(reason, Message("pipeline.reason-typos", typos=typos))
        draft = Draft(target, origin, reason, score, prompt=attempt.prompt, corrections=corrections)
        return (yield from self._judged(segment, draft, (*attempt.notes, *tag_notes)))

    def _is_in_the_target_language(self, source: Text) -> bool:
        """Tell whether a source needs no translation. An LLM that was asked for may adapt it to another variant."""
        job = self.job
        if same_language(job.source_language, job.target_language):
            return job.engine is not EngineChoice.LLM and not job.models
        found = foreign_language(Side(source, job.source_language).with_tag_characters(), job.target_language)
        return found == base_language(job.target_language)

    def _reused(self, segment: Segment, match: "Match") -> Work[Draft]:
        target, labels = match.target, [label for label in match.labels if label in _DOUBTS]
        notes = tuple(Finding(f"memory.{label}", Severity.WARNING, Message(_DOUBTS[label])) for label in labels)
        if match.needs_tags:
            target, doubts = yield from self._with_tags(segment.source, target)
            notes += doubts
        codes = {101: "pipeline.reason-context-match", 100: "pipeline.reason-exact-match"}
        reason = Message(codes.get(match.score, "pipeline.reason-fuzzy-match"), score=match.score)
        return (yield from self._judged(segment, Draft(target, Origin.MEMORY, reason, match.score), notes))

    def _with_tags(self, source: Text, target: Text) -> Work[tuple[Text, tuple[Finding, ...]]]:
        if not source.tags:
            return target, ()
        placed, doubtful = yield from self.models.place.ask((source, target))
        # With no encoder, every place is a guess.
        severity = Severity.ERROR if self.models.aligner.is_missing else Severity.WARNING
        first = {tag.number: tag for tag in reversed(placed.tags)}
        return placed, tuple(_doubtful_place(first[number], severity) for number in doubtful)

    def _judged(self, segment: Segment, draft: Draft, notes: tuple[Finding, ...] = ()) -> Work[Draft]:
        """Give the draft its verdict, on the text as it will be delivered."""
        assert draft.target is not None
        subject = TranslationToCheck(segment.source, draft.target, segment.max_length, segment.key, notes)
        # Only a machine's drafts are a reason to download the risk model.
        by_machine = draft.origin.is_machine
        verdict, target = (yield from self._verdict(subject, by_machine, may_download=by_machine)), draft.target
        # This comes last, as the models have already read the draft with its straight marks.
        is_prose = by_machine and "'" in target.plain and not (segment.is_software or is_code(segment.source.plain))
        if is_prose and self._curls_apostrophes:
            target = Text(with_curly_apostrophes(target.plain), target.tags)
        return replace(draft, target=target, verdict=verdict)

    @cached_property
    def _curls_apostrophes(self) -> bool:
        """Whether drafts get the apostrophe of print. A memory that has the straight one outranks the language."""
        language, remembered = self.job.target_language, self._memories.sample(SAMPLE) if self._memories else ()
        is_usual = bool(quotation_marks(language)) and not allows_straight_quotes(language)
        return is_usual and not prefers_straight_apostrophes(pair.target for pair in remembered)

    def _verdict(self, subject: TranslationToCheck, by_machine: bool, *, may_download: bool) -> Work[Verdict]:
        score, source, target = Score(), subject.source, subject.target
        if has_risk(source, target, by_machine) and (may_download or self._has_risk_model) and self.models.scorer:
            score = yield from self.models.scorer.ask(TranslationToScore(source, target, by_machine))
        return (yield from self._judge.ask((subject, score)))

    @cached_property
    def _has_risk_model(self) -> bool:
        return has_risk_model()

    def _verdicts(self, asked: Sequence[tuple[TranslationToCheck, Score]]) -> Iterator[tuple[int, Verdict]]:
        subjects, scores = zip(*asked, strict=True)
        return enumerate(verdicts_on(subjects, scores, self.checker, self._notify))


def _doubtful_place(tag: Tag, severity: Severity) -> Finding:
    message = Message("tags.place.labelled" if tag.label else "tags.place", label=tag.label)
    return Finding.of(message, severity, (tag.offset, tag.offset), about=tag.label or "formatting")


def _example(match: "Match", model_input: ModelInput) -> SentencePair:
    """Return a match as a model is shown it."""
    fitted = SentencePair(model_input.plain_of(match.fitted.source), model_input.plain_of(match.target))
    if fitted.source.split() != model_input.plain.split():
        return fitted
    # The new values were put in, but the memory would not vouch for the grammar, so a model must see them change.
    return SentencePair(model_input.plain_of(match.source), model_input.plain_of(match.stored_target))


def _known(draft: Draft) -> Work[Draft]:
    """Return work that needs no model, for a draft that is there already."""
    yield from ()
    return draft
