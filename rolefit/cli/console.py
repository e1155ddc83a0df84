"""The observers that show a run on the terminal: its notices, its progress and its reports."""

import time
from collections.abc import Iterator
from typing import Self

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

from rolefit.agent.observer import Observer, Outcome
from rolefit.cli.output import notify, show, show_json
from rolefit.model import Candidate, Report, ReportJob
from rolefit.reports.terminal import print_report, print_requirements
from rolefit.text import clip, line, plain

_LINE_SECONDS = 10  # between two lines of progress, where standard error is not a terminal


class Notices(Observer):
    """An observer that prints only notices, as a server does."""

    def notice(self, text: str) -> None:
        notify(text)


class Terminal(Observer):
    """An observer that shows notices, requirements and progress on standard error."""

    def __init__(self) -> None:
        self.output = Console(markup=False, highlight=False, emoji=False)
        self.errors = Console(stderr=True, markup=False, highlight=False, emoji=False)
        self._bar: Progress | None = None
        self._step: str | None = None
        self._began = self._last_line = 0.0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._end_step()

    def notice(self, text: str) -> None:
        self.errors.print(plain(text), soft_wrap=True)

    def requirements(self, job: ReportJob) -> None:
        print_requirements(job, self.errors)

    def progress(self, step: str, done: int, total: int) -> None:
        now = time.monotonic()
        if step != self._step or done >= total:
            self._end_step()
        if done >= total:
            return
        if self._step is None:
            self._step, self._began, self._last_line = step, now, now
        if not self.errors.is_terminal:
            if done and now - self._last_line >= _LINE_SECONDS:
                self._last_line, left = now, round((now - self._began) / done * (total - done))
                self.notice(f"{line(step)}: {done} of {total}, about {left // 60}:{left % 60:02} left")
            return
        if self._bar is None:
            columns = TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn()
            self._bar = Progress(
                *columns, TimeRemainingColumn(), "left", console=self.errors, transient=True, speed_estimate_period=600
            )
            self._bar.add_task(clip(line(step), 40), total=total)
            self._bar.start()
        self._bar.update(self._bar.task_ids[0], completed=done)

    def _end_step(self) -> None:
        if self._bar:
            self._bar.stop()
        self._bar = self._step = None


class MatchTerminal(Terminal):
    """A terminal that also prints each report, and under --watch what has changed since the last."""

    def __init__(self, *, as_json: bool = False, watching: bool = False) -> None:
        super().__init__()
        self._as_json, self._watching = as_json, watching
        self.tell = self.notice if as_json else show  # with --json, standard output holds nothing but reports

    def outcome(self, outcome: Outcome) -> None:
        report, files, previous = outcome
        if self._as_json:
            show_json(report.model_dump_json())
        elif previous is None:
            print_report(report, self.output)
        if previous is not None:
            for change in _changes(previous, report):
                self.tell(line(f"{report.job.title or report.job.path}: {change}"))
            return
        self.tell("\n".join(["Reports:", *(f"  {line(file)}" for file in files), ""]))
        if self._watching:
            self.notice(f"Watching {line(report.resumes)}. The `latest` reports are kept current. Ctrl-C stops.")


def _changes(before: Report, after: Report) -> Iterator[str]:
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
