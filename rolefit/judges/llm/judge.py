"""An endpoint's verdicts on one candidate, and its summary.

A verdict is stored by its requirement, so a re-run asks nothing, and an edit of one criterion asks about that one.
"""

import dataclasses
import re
from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any, Protocol

from pydantic import ValidationError

from rolefit.hashing import digest
from rolefit.judges.llm import prompts
from rolefit.judges.llm.budget import count_tokens
from rolefit.judges.llm.chat import BadReply, Chat, ChatError, TooMuchAsked
from rolefit.judges.llm.guards import Claim, GuardError, checked_judgement, invented_facts
from rolefit.judges.llm.prompts import Asked, Call
from rolefit.judges.llm.standard import as_data
from rolefit.judges.protocol import Case, Opinion
from rolefit.matching.confidence import MAX_ATTEMPTS
from rolefit.model import Assessment, Judgement, Requirement
from rolefit.model.criteria import text_key
from rolefit.text import line

_LONGEST_COUNTED = 2_000_000
"""Characters. A longer text fits no context, and is not worth the time that counting its tokens takes."""


class Verdicts(Protocol):
    def get(self, document_id: str, job_id: str, judge: str) -> dict[str, Judgement]: ...

    def put(self, document_id: str, job_id: str, judge: str, judgements: Mapping[str, Judgement]) -> None: ...


class Replies(Protocol):
    """Keeps what is not a verdict: a summary, and why the guards refused a claim."""

    def get(self, document_id: str, key: str) -> str | None: ...

    def put(self, document_id: str, key: str, reply: str) -> None: ...


@dataclasses.dataclass
class _Work:
    """Where the judging of one candidate stands. The verdicts and errors are by the keys of `scored`."""

    case: Case
    scored: Asked
    resume_tokens: int
    whole_key: str
    """Changes with anything that the model is told, other than the requirements."""
    key: str
    """The same, unless the resume does not fit `room`. So a verdict on excerpts is renewed when there is more."""
    room: int | None = None
    has_excerpts: bool = False
    """Some verdict rests on excerpts."""
    verdicts: dict[str, Judgement] = dataclasses.field(default_factory=dict)
    errors: dict[str, Exception] = dataclasses.field(default_factory=dict)
    summary: str | None = None

    @property
    def document_id(self) -> str:
        return self.case.blind.resume.sha256

    @property
    def pending(self) -> Asked:
        return {key: each for key, each in self.scored.items() if key not in self.verdicts and key not in self.errors}

    @property
    def findings(self) -> str | None:
        """What a summary may say. There is none unless every requirement has a verdict."""
        if not self.scored or len(self.verdicts) < len(self.scored):
            return None
        statuses = {each: self.verdicts[key].status for key, each in self.scored.items()}
        return prompts.findings(self.case.job.title, statuses)

    def reply_key(self, about: str | Requirement) -> str:
        return digest(self.key, about if isinstance(about, str) else ["refused", text_key(about.text)])


class LLMJudge:
    def __init__(self, chat: Chat, verdicts: Verdicts, replies: Replies, as_of: date) -> None:
        self.name, self.key = chat.model.name, chat.model.label
        self._chat, self._verdicts, self._replies, self._as_of = chat, verdicts, replies, as_of
        self._most = prompts.MOST_IN_A_CALL
        self._excerpted: set[tuple[str, str]] = set()

    def estimate(self, cases: Sequence[Case]) -> str | None:
        works = [self._start(case) for case in cases]
        plans = [self._plan(work, self._most, summary=True) for work in works]
        calls = [call for plan in plans for call in plan]
        summaries = sum(map(self._needs_summary_call, works, plans))
        if not calls and not summaries:
            return None
        sent = sum(call.prompt_tokens for call in calls) + summaries * 2 * prompts.VERDICT_TOKENS
        back = sum(call.answer_tokens for call in calls) + summaries * prompts.VERDICT_TOKENS
        count, people, at_once = len(calls) + summaries, sum(map(bool, plans)), self._chat.model.concurrency
        return (
            f"{self.name} has {people:,} of {len(cases):,} candidates to judge for {cases[0].job.title or 'the job'}: "
            f"{count:,} call{'s' * (count != 1)}, {min(at_once, count)} at a time, with about {round(sent, -2):,} "
            f"tokens in and up to {round(back, -2):,} out, besides any thinking. "
            f"Its context is taken to be {self._chat.context:,} tokens (see --llm-context)."
        )

    def notices(self, cases: Sequence[Case]) -> list[str]:
        notices = list(filter(None, [self._chat.model.caution]))
        if cut := sum((case.job_id, case.blind.resume.sha256) in self._excerpted for case in cases):
            notices.append(
                f"For {cut:,} of {len(cases):,} candidates, {self.name} read only the closest passages, as the resume "
                f"does not fit its context of {self._chat.context:,} tokens. It may call missing what it did not see."
            )
        return notices

    async def judge(self, case: Case, earlier: Sequence[Assessment]) -> Opinion:
        """Several of these may run at once. Each candidate's calls follow one another, and hold nobody else's text."""
        async with self._chat.slots:
            work = self._start(case)
            await self._ask_pending(work, self._most, again=False)
            await self._ask_again(work)
            summary = await self._summary(work)
        if work.has_excerpts:
            self._excerpted.add((case.job_id, work.document_id))
        verdicts = {work.scored[key].id: each for key, each in work.verdicts.items()}
        errors = {work.scored[key].id: str(each) for key, each in work.errors.items()}
        assessments = [
            each.with_judgement(verdicts[each.requirement])
            if each.requirement in verdicts
            else each.model_copy(update={"llm_error": errors.get(each.requirement)})
            for each in earlier
        ]
        counted = [each.for_llm_score() for each in assessments]
        return Opinion(assessments, await case.stages.score_comparison(case.blind, case.job, counted), summary)

    def _start(self, case: Case) -> _Work:
        key = digest(self.key, prompts.JUDGE, f"{self._as_of:%Y-%m}", case.blind.text, case.job.title)
        return _Work(case, _scored(case), _resume_tokens(case), whole_key=key, key=key)

    def _look_up(self, work: _Work) -> None:
        """Take what is stored, at first and whenever the room proves smaller. A verdict on the whole resume is best."""
        if work.room == self._chat.room:
            return
        work.room = self._chat.room
        if _is_cut(work.scored, work.resume_tokens, work.room):
            work.key = digest(work.whole_key, work.room)
        if work.case.fresh:
            return
        for stored_key in dict.fromkeys([work.whole_key, work.key]):
            stored = self._verdicts.get(work.document_id, work.case.job_id, stored_key)
            found = {key: one for key, each in work.pending.items() if (one := stored.get(text_key(each.text)))}
            work.verdicts |= found
            work.has_excerpts |= bool(found) and stored_key != work.whole_key
        for key, each in work.pending.items():
            if why := self._replies.get(work.document_id, work.reply_key(each)):
                work.errors[key] = ChatError(why)

    def _plan(self, work: _Work, most: int, *, summary: bool) -> list[Call]:
        self._look_up(work)
        if not (pending := work.pending):
            return []
        return prompts.plan(
            work.resume_tokens, pending, self._chat.room, most, summary=summary and pending == work.scored
        )

    async def _ask_pending(self, work: _Work, most: int, *, again: bool) -> None:
        """Leave every pending requirement with a verdict or an error."""
        while calls := self._plan(work, most, summary=not again):
            call, room = calls[0], self._chat.room
            work.case.progress(len(work.verdicts))
            try:
                prompt = prompts.judge_prompt(
                    await _shown(work.case, call), work.case.job.title, call, self._as_of, again=again
                )
                self._take(work, call, await self._chat.ask(prompts.JUDGE, prompt, call.schema, call.answer_tokens))
            except BadReply as error:
                work.errors |= dict.fromkeys(call.asked, error)
            except ChatError as error:
                if isinstance(error, TooMuchAsked):
                    if self._chat.room < room:  # the plan was made before the real room was known
                        continue
                    if not self._chat.model.is_hosted:  # a slow machine will be as slow for the next candidate
                        self._most = min(self._most, _fewer(call.asked))
                work.errors |= dict.fromkeys(work.pending, error)

    async def _ask_again(self, work: _Work) -> None:
        """Give the model one more chance where the fault was its own, since a single gap keeps a person in place."""
        faults = {
            key: each for key, each in work.errors.items() if isinstance(each, BadReply | GuardError | TooMuchAsked)
        }
        work.errors = {key: each for key, each in work.errors.items() if key not in faults}
        was_too_much = any(isinstance(each, TooMuchAsked) for each in faults.values())
        await self._ask_pending(work, min(self._most, _fewer(faults)) if was_too_much else self._most, again=True)
        for key, error in work.errors.items():
            if isinstance(error, GuardError):  # kept, or each re-run would ask again and could change the order
                self._replies.put(work.document_id, work.reply_key(work.scored[key]), str(error))

    def _take(self, work: _Work, call: Call, answer: dict[str, Any]) -> None:
        """Check each verdict of an answer, and store those that pass."""
        if len(call.asked) == 1 and "status" in answer:  # without a strict schema, a lone verdict may lack its key
            answer = answer | dict.fromkeys(call.asked, answer)
        elif call.asked.keys() - answer.keys() and any(re.fullmatch(r"R\d+", k) for k in answer.keys() - call.asked):
            raise BadReply("the reply numbered the requirements in its own way")  # its R3 may be our R5
        for key, asked in call.asked.items():
            try:
                work.verdicts[key] = checked_judgement(work.case.blind, asked.text, _claim(answer.get(key)))
            except (BadReply, GuardError) as error:
                work.errors[key] = error
        passed = {asked.text: work.verdicts[key] for key, asked in call.asked.items() if key in work.verdicts}
        self._verdicts.put(work.document_id, work.case.job_id, work.key if call.is_excerpt else work.whole_key, passed)
        work.has_excerpts |= call.is_excerpt and bool(passed)
        if call.with_summary and (findings := work.findings):
            work.summary = self._keep_summary(work, findings, answer)

    def _needs_summary_call(self, work: _Work, plan: Sequence[Call]) -> bool:
        if plan:
            return not plan[0].with_summary and not work.errors
        return work.findings is not None and self._known_summary(work, work.findings) is None

    def _known_summary(self, work: _Work, findings: str) -> str | None:
        if work.summary is not None or work.case.fresh:
            return work.summary
        return self._replies.get(work.document_id, work.reply_key(findings))

    async def _summary(self, work: _Work) -> str | None:
        """The summary takes a call of its own only where no one call had all the requirements."""
        if (findings := work.findings) is None:
            return None
        if (summary := self._known_summary(work, findings)) is None:
            prompt = prompts.summary_prompt(findings, self._chat.room)
            try:
                answer = await self._chat.ask(prompts.SUMMARISE, prompt, prompts.SUMMARY_SCHEMA, prompts.VERDICT_TOKENS)
            except ChatError:
                return None
            summary = self._keep_summary(work, findings, answer)
        return summary or None

    def _keep_summary(self, work: _Work, findings: str, answer: dict[str, Any]) -> str:
        """Store the summary, as empty if it is unfinished or has a fact that the findings lack."""
        summary = line(str(answer.get("summary") or ""))
        if not summary.endswith(".") or invented_facts(summary, findings):
            summary = ""
        self._replies.put(work.document_id, work.reply_key(findings), summary)
        return summary


def _scored(case: Case) -> Asked:
    return {f"R{number}": each for number, each in enumerate(case.job.requirements, 1) if each.use != "ask"}


def _resume_tokens(case: Case) -> int:
    text = case.blind.text
    return len(text) if len(text) > _LONGEST_COUNTED else count_tokens(as_data(text))


def _is_cut(scored: Asked, resume_tokens: int, room: int) -> bool:
    return any(call.is_excerpt for call in prompts.plan(resume_tokens, scored, room, 1, summary=False))


def _fewer(asked: Mapping[str, object]) -> int:
    return max(len(asked) // 3, 1)


async def _shown(case: Case, call: Call) -> str:
    if not call.is_excerpt:
        return as_data(case.blind.text)
    retrievals = await case.stages.decide_retrieval(case.blind, list(call.asked.values()), MAX_ATTEMPTS)
    return prompts.excerpts(case.blind, [each.passages for each in retrievals], call.resume_tokens)


def _claim(answer: Any) -> Claim:
    """Read one verdict. Without a strict schema, a model may capitalise the status or give one bare quote."""
    try:
        quotes, reason = answer.get("quotes") or [], answer.get("reason") or ""
        quotes = [quotes] if isinstance(quotes, str) else quotes
        return Claim.model_validate({"quotes": quotes, "reason": reason, "status": answer["status"].strip().lower()})
    except (AttributeError, KeyError, ValidationError) as error:
        raise BadReply("the reply was not in the form that was asked for") from error
