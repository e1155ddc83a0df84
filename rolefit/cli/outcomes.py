"""What `rolefit match` prints: each report, and under --watch what has changed since the last."""

from collections.abc import Iterator

from rolefit.agent.observer import Outcome
from rolefit.cli.console import Terminal, show, show_json
from rolefit.model.report import Candidate, Report
from rolefit.reports.terminal import print_report
from rolefit.text import line


class MatchTerminal(Terminal):
    def __init__(self, *, as_json: bool = False, watching: bool = False) -> None:
        super().__init__()
        self._as_json, self._watching = as_json, watching

    def outcome(self, outcome: Outcome) -> None:
        report, files, previous = outcome
        tell = self.notice if self._as_json else show
        if self._as_json:
            show_json(report.model_dump_json())
        elif previous is None:
            print_report(report, self.output)
        if previous is not None:
            for change in changes(previous, report):
                tell(line(f"{report.job.title or report.job.path}: {change}"))
            return
        tell("\n".join(["Reports:", *(f"  {line(file)}" for file in files), ""]))
        if self._watching:
            self.notice(f"Watching {line(report.resumes)}. The `latest` reports are kept current. Ctrl-C stops.")


def changes(before: Report, after: Report) -> Iterator[str]:
    was = {each.path: each for each in before.candidates}
    aside = {(each.path, each.reason) for each in before.set_aside}
    for each in after.candidates:
        old = was.get(each.path)
        if old is None or old.document_id != each.document_id:
            yield f"{_who(each)} {'changed, and' if old else 'arrived, and'} is {_landing(each, after)}"
        elif each.shortlisted != old.shortlisted:
            yield f"{_who(each)} {'entered' if each.shortlisted else 'left'} the shortlist."
    for file in after.set_aside:
        if (file.path, file.reason) not in aside:
            yield f"{file.path or 'A file'} was set aside as {file.reason}. {file.detail}"
    present = {each.path for each in after.candidates} | {file.path for file in after.set_aside}
    yield from (f"{_who(each)} is gone." for path, each in was.items() if path not in present)


def _who(candidate: Candidate) -> str:
    return f"{candidate.name} ({candidate.path})" if candidate.name else candidate.path


def _landing(candidate: Candidate, report: Report) -> str:
    score = "only screened" if candidate.score is None else f"score {candidate.score:.2f}"
    shortlist = ", on the shortlist" if candidate.shortlisted else ""
    return f"number {candidate.rank} of {len(report.candidates)}, {score}{shortlist}."
