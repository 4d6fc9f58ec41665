"""The models of one job. Each is chosen, installed and started when it is first needed."""

import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from dragoman.library import preferences
from dragoman.library.policies import glossary_policy
from dragoman.pipeline.drafts.attempts import Translator
from dragoman.pipeline.job import Job, Policy, Preset
from dragoman.pipeline.rounds import Service, despite_failure
from dragoman.pipeline.sentences.tidying import without_repeats
from dragoman.pipeline.server import allowed_server, stored_server, with_key
from dragoman.quality.checker import Checker
from dragoman.quality.meaning.model import CheckingModel
from dragoman.quality.scoring import Scorer, TranslationToScore, scores_if_possible
from dragoman.quality.verdict import Score
from dragoman.text.tagged import Text
from dragoman_engines.contract import Candidate, Engine, Priority, Request
from dragoman_engines.trial import trial_translation
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message
from dragoman_messages.progress import Notify, Progress
from dragoman_models import choice
from dragoman_models.catalogue import ENCODER, ModelKind
from dragoman_models.installed import InstalledModel, installed_models

if TYPE_CHECKING:
    from dragoman.alignment.links import Alignment
    from dragoman.memory.entries import Entry
    from dragoman.memory.search import Memories
    from dragoman.pipeline.aligning import DraftAligner
    from dragoman.pipeline.references import SeveralMemories
    from dragoman_engines.llm.engine import LlmEngine
    from dragoman_engines.llm.server import Server, ServerEngine
    from dragoman_engines.nmt.engine import NmtEngine
_BEAMS = {Preset.FAST: 2, Preset.BALANCED: 4, Preset.BEST: 5}
_LLM_COST = 10
_CHARACTERS_TO_TIME = 1500  # less work than this says little of a model's speed
_LEAST_MATCH = 50  # of those that a translation may have been taken from


@dataclass(eq=False)
class LoadedModels:
    """The models of one job, as services that answer in batches. Close it to stop their processes."""

    job: Job
    checker: Checker  # it is replaced by one without the terms that the models may not see
    priority: Priority
    progress: Progress
    notify: Notify
    scoring: bool = True
    alone: bool = False  # no other engine steps in for the LLM, as when engines are compared
    memories: "Memories | SeveralMemories | None" = None  # which know where a wording came from

    def __post_init__(self) -> None:
        self._running = ExitStack()
        # The characters of source that each model has translated, and the seconds that it took.
        self._characters: dict[str, int] = defaultdict(int)
        self._seconds: dict[str, float] = defaultdict(float)
        self._scorer_failed = False
        self.direct_nmt: NmtEngine | None = None  # once it is loaded for drafting
        self.llm_failure: Message | None = None
        self.place = Service(self._place)
        self.align = Service(self._align)
        self._needed = self._permission_needed()
        self._withholds_glossaries = False
        self._screen_glossaries()

    @property
    def withholds_terms(self) -> bool:
        """Whether a glossary, or a term of the texts checked so far, is kept from this job's models."""
        terms = self.checker.terminology
        return self._withholds_glossaries or bool(terms and terms.has_left_out_terms)

    def may_see(self, entry: "Entry") -> bool:
        """Tell whether the policy of a memory entry's text lets it be shown to this job's models."""
        return (self.memories.policy_of(entry) if self.memories else entry.policy).allows(self._needed)

    def withholds(self, source: Text, target: Text) -> bool:
        """Tell whether a segment's translation is that of a memory entry which this job's models may not see."""
        matches = self.memories.search(source, minimum=_LEAST_MATCH) if self.memories else []
        closed = (
            text for match in matches if not self.may_see(match.entry) for text in (match.target, match.stored_target)
        )
        return any(text.plain.split() == target.plain.split() for text in closed)

    @cached_property
    def nmt(self) -> list[Translator]:
        """The NMT model, or two through English."""
        from dragoman.pipeline.learnt_engine import LearntEngine
        from dragoman_engines.nmt.engine import NmtEngine, nmt_worker
        from dragoman_engines.nmt.probing import ensure_probed
        from dragoman_models.tokenising import Tokeniser

        self._check_policy()
        job = self.job
        legs = choice.route(*job.languages, job.models, trial_translation, self.progress, self.notify)
        # Engines are compared on the very sentences that may have been learnt, and a server could be shown a draft
        # that quotes the memory.
        may_use_learnt = len(legs) == 1 and not self.alone and self._needed is not Policy.SERVER
        learnt = self.memories.learnt if self.memories and may_use_learnt else None
        learners = {each.base: each.is_of(legs[0].model) for each in learnt()} if learnt else {}
        if learners and not any(learners.values()):
            self.notify(Message("learning.other-model", learnt=min(learners), model=legs[0].model.id))
        # Beside a learnt model, the one that it was made from may never be needed.
        at_once = [] if any(learners.values()) else [leg.model for leg in legs]
        worker = self._running.enter_context(nmt_worker(at_once, self.notify))
        translators: list[Translator] = []
        for cost, leg in enumerate(legs, 1):
            tokeniser = Tokeniser(leg.model)
            engine = NmtEngine(worker, leg.model)
            probe = ensure_probed(engine, leg.source_language, leg.target_language, self.progress)
            if learnt:
                engine = LearntEngine(worker, leg.model, learnt, self.notify)
            self.direct_nmt = engine if len(legs) == 1 else None
            translators.append(
                Translator(
                    Service(partial(self._by_nmt, engine, leg.model.id), cost),
                    Request("", leg.source_language, leg.target_language, beam=_BEAMS[job.preset]),
                    probe.abilities,
                    Service(partial(self._prefix_scores, engine), cost),
                    partial(tokeniser.missing, language=leg.source_language),
                    self.checker.terminology if len(legs) == 1 else None,
                    self.checker.clause_numbers,
                    completing=engine,
                    unwritable=tokeniser.unwritable,
                    styles=probe.styles,
                )
            )
        return translators

    @cached_property
    def chosen_llm(self) -> "InstalledModel | Server | None":
        """The LLM that the job names, or else the server, or else the best that is installed."""
        self._check_policy()
        if server := self._server():
            return server
        return choice.choose_llm(*self.job.languages, self.job.models, trial_translation, self.progress, self.notify)

    @cached_property
    def llm_engine(self) -> "LlmEngine | ServerEngine":
        """The chosen LLM, started. Without one, this fails with the reason."""
        if isinstance(self.chosen_llm, InstalledModel):
            from dragoman_engines.llm.engine import LlmEngine

            return self._running.enter_context(LlmEngine(self.chosen_llm, self.notify))
        if self.chosen_llm:
            from dragoman_engines.llm.server import ServerEngine

            return self._running.enter_context(ServerEngine(with_key(self.chosen_llm), self.notify))
        if server := stored_server():
            raise DragomanError("pipeline.no-llm-allowed", server=str(server))
        entry = choice.suggested_llm(*self.job.languages)
        raise DragomanError("pipeline.no-llm", model=str(entry), id=entry.id)

    @cached_property
    def llm(self) -> Translator:
        job, engine = self.job, self.llm_engine
        template = Request("", *job.languages, brief=str(job.brief))
        return Translator(
            Service(partial(self._by_llm, engine, self.llm_name), _LLM_COST),
            template,
            engine.abilities,
            terminology=self.checker.terminology,
            clause_numbers=self.checker.clause_numbers,
            most_examples=5,
            most_candidates=2,
            is_reliable_unprimed=False,
        )

    @cached_property
    def llm_tasks(self) -> Service[Request, list[Candidate]]:
        """The LLM for other work than drafts: its failures are raised, and its pace says nothing of its speed."""
        return Service(partial(self.llm_engine.translate, priority=self.priority), _LLM_COST)

    @property
    def llm_name(self) -> str:
        return self.chosen_llm.id if isinstance(self.chosen_llm, InstalledModel) else str(self.chosen_llm)

    @cached_property
    def aligner(self) -> "DraftAligner":
        from dragoman.pipeline.aligning import DraftAligner

        return self._running.enter_context(DraftAligner(self.progress, self.notify))

    @cached_property
    def scorer(self) -> Service[TranslationToScore, Score] | None:
        """The risk model, or None if it is not wanted or cannot start. Drafts are worth having without risks."""
        if not self.scoring:
            return None
        scorer = Scorer(self.job.languages, self.aligner, self.notify, self._checking_nmt, self.checker.terminology)
        self._running.enter_context(scorer)
        try:
            if not scorer.is_installed and _works_offline(self.job):
                self.notify(Message("pipeline.risk-needs-encoder", id=ENCODER))
                return None
            scorer.start()
        except DragomanError as error:
            self.notify(Message("pipeline.risk-failed", cause=error))
            return None
        return Service(partial(self._scores, scorer))

    def close(self) -> None:
        self._running.close()
        timed = [model for model, characters in self._characters.items() if characters >= _CHARACTERS_TO_TIME]
        if speeds := {model: round(self._characters[model] / self._seconds[model], 1) for model in timed}:
            # A translation must not fail for want of a place to note its speed.
            with suppress(DragomanError, OSError):
                preferences.MODEL_SPEEDS.set(preferences.MODEL_SPEEDS.get() | speeds)

    def _checking_nmt(self) -> "NmtEngine | None":
        return self.direct_nmt or self._checking_model.engine()

    @cached_property
    def _checking_model(self) -> CheckingModel:
        job = self.job
        model = CheckingModel(job.languages, self.notify, job.models, is_allowed=job.policy is not Policy.NO_MACHINE)
        return self._running.enter_context(model)

    def _server(self) -> "Server | None":
        """Return the server that is the job's LLM, if any."""
        names_an_llm = ModelKind.LLM in map(choice.kind_of, self.job.models)
        return None if names_an_llm else allowed_server(self.job.policy)

    def _permission_needed(self) -> Policy:
        """Return the strictest policy whose text may still go to this job's models."""
        if self.job.policy is not Policy.SERVER:
            return self.job.policy
        server = self._server()
        return Policy.SERVER if server and not server.is_on_this_machine else Policy.LOCAL

    def _screen_glossaries(self) -> None:
        """Take the terms that the models may not see out of the checker, which gives prompts and findings theirs."""
        if not (terms := self.checker.terminology) or self._needed is Policy.NO_MACHINE:
            return
        from dragoman.glossary.matching import Terminology

        ids = [each for each in terms.glossary_ids if glossary_policy(terms.library, each).allows(self._needed)]
        languages = terms.source_language, terms.target_language
        allowed = Terminology(terms.library, ids, *languages, terms.subject, self._needed)
        self.checker = self._running.enter_context(replace(self.checker, terminology=allowed))
        self._withholds_glossaries = ids != terms.glossary_ids

    def _check_policy(self) -> None:
        """Refuse if the job allows no machine translation. Every way to a model leads past here."""
        if self.job.policy is Policy.NO_MACHINE:
            raise DragomanError("pipeline.no-machine-allowed")

    def _timed(self, engine: Engine, name: str, requests: Sequence[Request]) -> Iterator[tuple[int, list[Candidate]]]:
        started = time.monotonic()
        yield from engine.translate(requests, self.priority)
        self._seconds[name] += time.monotonic() - started
        self._characters[name] += sum(len(request.source) for request in requests)

    def _by_nmt(self, engine: Engine, name: str, requests: Sequence[Request]) -> Iterator[tuple[int, list[Candidate]]]:
        for index, candidates in self._timed(engine, name, requests):
            yield index, [without_repeats(requests[index], candidate) for candidate in candidates]

    def _prefix_scores(self, engine: "NmtEngine", requests: Sequence[Request]) -> Iterator[tuple[int, float]]:
        return enumerate(engine.score(requests, self.priority))

    def _by_llm(self, engine: Engine, name: str, requests: Sequence[Request]) -> Iterator[tuple[int, list[Candidate]]]:
        """Answer with the LLM. One that fails answers with nothing from then on, which sends its segments to NMT."""

        def failed(error: DragomanError) -> None:
            self.llm_failure = error.message
            self.notify(Message("pipeline.llm-failed", cause=error))

        answers = () if self.llm_failure else self._timed(engine, name, requests)
        return despite_failure(answers, len(requests), [Candidate("", finished=False)], failed)

    def _scores(self, scorer: Scorer, items: Sequence[TranslationToScore]) -> Iterator[tuple[int, Score]]:
        """Answer with the risk model. Its failure is told once, and ends its use."""

        def failed(notice: Message) -> None:
            self._scorer_failed = True
            self.notify(notice)

        return enumerate(scores_if_possible(None if self._scorer_failed else scorer, items, failed, self.priority))

    def _align(self, pairs: Sequence[tuple[str, str]]) -> Iterator[tuple[int, "Alignment"]]:
        return enumerate(self.aligner.align(pairs, self.priority))

    def _place(self, pairs: Sequence[tuple[Text, Text]]) -> Iterator[tuple[int, tuple[Text, Sequence[int]]]]:
        from dragoman.alignment.tags import place_tags

        return enumerate(place_tags(pairs, self.aligner, self.priority))


def _works_offline(job: Job) -> bool:
    """Tell whether every model was brought here by hand, so that risks alone are no reason for a download."""
    named_by_path = any(Path(name).exists() for name in job.models)
    return not named_by_path and {bool(model.origin) for model in installed_models()} == {True}
