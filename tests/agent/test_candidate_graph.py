import json

from rolefit.advert.reader import parse_jd
from rolefit.agent.events import EventLog
from rolefit.judges.built_in import BuiltInJudge
from rolefit.judges.protocol import Case
from rolefit.matching.confidence import MAX_ATTEMPTS
from rolefit.matching.matcher import Matcher
from rolefit.matching.stages import LocalStages
from rolefit.matching.vocabulary import load_vocabulary
from tests.llm.subjects import subject_of
from tests.support import AS_OF, JOB, resume

LONG = resume("Ana Ruiz", *(f"Scheduled batch {n} of the nightly loads with Airflow and Python." for n in range(60)))


class Watched(LocalStages):
    """The real stages, except that the judge is never sure of one requirement."""

    def __init__(self, doubtful):
        super().__init__(Matcher(None, load_vocabulary(None), AS_OF))
        self.doubtful, self.attempts = doubtful, []

    async def compare_resume_jd(self, subject, requirements, retrievals):
        self.attempts.append({each.requirement: len(each.passages) for each in retrievals})
        doubt = {"status": "partial", "confidence": 0.3, "credit": 0.3}
        found = await super().compare_resume_jd(subject, requirements, retrievals)
        return [each.model_copy(update=doubt) if each.requirement in self.doubtful else each for each in found]


async def run(tmp_path, stages):
    log = EventLog(tmp_path)
    _, scorecard, _ = await BuiltInJudge().judge(Case(subject_of(LONG), parse_jd(JOB), stages, log=log.write))
    return scorecard, [json.loads(line)["event"] for line in log.path.read_text().splitlines()]


async def test_doubt_is_retried_with_a_wider_k_and_then_escalated(tmp_path, monkeypatch):
    _, first, _ = await BuiltInJudge().judge(Case(subject_of(LONG), parse_jd(JOB), Watched({"R2"})))
    monkeypatch.setattr("rolefit.model.score.STRONG", first.score)  # so that the verdict turns on the doubt
    scorecard, logged = await run(tmp_path, stages := Watched({"R2"}))
    widths = [attempt["R2"] for attempt in stages.attempts]
    assert len(widths) == MAX_ATTEMPTS and widths == sorted(set(widths))
    assert all("R1" not in attempt for attempt in stages.attempts[1:])
    assert scorecard.doubts and logged == ["retry"] * (MAX_ATTEMPTS - 1) + ["escalated"]


async def test_a_sure_candidate_is_judged_once(tmp_path):
    scorecard, logged = await run(tmp_path, stages := Watched(set()))
    assert (len(stages.attempts), scorecard.doubts, logged) == (1, [], ["completed"])
