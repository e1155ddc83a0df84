"""The terminal: results on standard output, and notices and progress on standard error."""

import io
import sys
import time
from typing import Self

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

from rolefit.agent.observer import Observer
from rolefit.model.job import ReportJob
from rolefit.reports.terminal import print_requirements
from rolefit.text import clip, line, plain

_LINE_SECONDS = 10  # between two lines of progress, where standard error is not a terminal


def show(text: str = "") -> None:
    """Print a result. It may hold an applicant's text, which must not drive the terminal."""
    print(plain(text), flush=True)


def show_json(text: str) -> None:
    """JSON is UTF-8, whatever the terminal's code page."""
    sys.stdout.flush()
    sys.stdout.buffer.write(text.encode() + b"\n")
    sys.stdout.flush()


class Notices(Observer):
    """For a server, which shows nothing else."""

    def notice(self, text: str) -> None:
        print(plain(text), file=sys.stderr, flush=True)


class Terminal(Observer):
    def __init__(self) -> None:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="replace")  # a name outside the code page must not end the run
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
