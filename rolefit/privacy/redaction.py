"""Replaces people's names, contact details and file names in a text with a mark."""

import dataclasses
from collections.abc import Iterable
from functools import cached_property
from pathlib import PurePosixPath
from typing import Self

from rolefit.model import Candidate, ReportJob
from rolefit.privacy.contact import personal_domains, possible_contacts, short_numbers
from rolefit.privacy.known import PLAIN_WORDS, KnownNames, file_names, phrases_of, spellings, word_mentions, words_of
from rolefit.privacy.mentions import capitalised_mentions, possible_mentions
from rolefit.resume.lexicon import fold
from rolefit.resume.lines import Range
from rolefit.resume.model import Resume

MARK = "[hidden]"
NOBODY = KnownNames()


@dataclasses.dataclass(frozen=True)
class Redactor:
    """Hides the subject of a text, who is named by `own`, the other applicants, and anybody's contact details."""

    own: KnownNames = NOBODY
    pool: KnownNames = NOBODY
    """The other people of whom a text may speak."""
    resume: Resume | None = None
    tools: frozenset[str] = frozenset()
    """The words of the job and of the subject's skills. One may be a name too, like Ruby, and still stays in a quote:
    hiding it would spoil the evidence and betray the name."""

    @classmethod
    def of_applicant(
        cls,
        person: Candidate | Resume,
        paths: list[str],
        resume: Resume | None,
        asked: frozenset[str],
        pool: KnownNames,
    ) -> Self:
        """Builds one for an applicant. `paths` begins with their own file, and `asked` holds the `job_words`."""
        names = [name for name in {person.name, resume.name if resume else None} if name]
        # Where no name was found, or the wrong one, the file's name or the e-mail address may well hold the real one.
        mailbox = {word for word in words_of([(person.email or "").partition("@")[0]]) if len(word) > 2}
        words = words_of(names or [PurePosixPath(paths[0]).stem]) | mailbox
        written = [spelling for name in names for spelling in spellings(name)]
        own = KnownNames(phrases_of([*written, person.email, *file_names(paths)]), words)
        return cls(own, pool, resume, asked | words_of(resume.skills if resume else []))

    def scrub(self, text: str) -> str:
        """Scrubs text that may speak of anybody in any way, such as a reviewer's note."""
        return self.scrub_own(text, self.pool.in_part(text) + short_numbers(text))

    def scrub_own(self, text: str, found: Iterable[Range] = ()) -> str:
        """Scrubs text from the subject's own file that was never blind. Any part of the name goes, in any case."""
        blinded = (
            [self.resume.text[start:end].strip() for start, end in self.resume.identity_ranges] if self.resume else []
        )
        phrases = self.own.words | self.own.phrases | phrases_of(each for each in blinded if len(each) > 4)  # not "he"
        return self._hide(text, [*found, *possible_mentions(text, phrases)])

    def scrub_judged(self, text: str, found: Iterable[Range] = ()) -> str:
        """Scrubs text by a judge, who saw only the blind resume. Tools stay, as do single words in lower case."""
        words = self.own.words - self.tools
        return self._hide(text, [*found, *self.own.in_full(text), *capitalised_mentions(text, words)])

    def scrub_quote(self, text: str, start: int) -> str:
        """Scrubs the span of the resume that begins at `start`. A name that the span cuts in two goes as well."""
        end, hidden = start + len(text), [*self.resume.identity_ranges, *self._named] if self.resume else []
        return self.scrub_judged(
            text, [(max(a, start) - start, min(b, end) - start) for a, b in hidden if a < end and b > start]
        )

    def _hide(self, text: str, found: list[Range]) -> str:
        found += possible_contacts(text, self.resume.phones if self.resume else ())
        found += personal_domains(text, self.own.words - self.tools, self.tools)
        return redact(text, found + self._others(text))

    def _others(self, text: str) -> list[Range]:
        """Another applicant's whole name, and a part of it unless the subject's resume has that word in another sense.

        With a big pool, many an employer or a town is somebody's surname.
        """
        words = self.pool.words_in(text) - self.tools if self.resume else frozenset()
        return self._whole_names(text) + word_mentions(text, words and words - self._innocent)

    def _whole_names(self, text: str) -> list[Range]:
        found = self.pool.in_full(text)
        return [(a, b) for a, b in found if (name := fold(text[a:b])) not in PLAIN_WORDS and name not in self.tools]

    @cached_property
    def _named(self) -> list[Range]:
        return self._whole_names(self.resume.text) if self.resume else []

    @cached_property
    def _innocent(self) -> frozenset[str]:
        text = self.resume.text if self.resume else ""
        return (self.pool.words_in(text) | PLAIN_WORDS) - words_of(text[start:end] for start, end in self._named)


def job_words(job: ReportJob) -> frozenset[str]:
    """The words of the job's title and requirements, which a reader needs even where one is somebody's name."""
    return words_of([job.title, *(each.text for each in job.requirements)])


def redact(text: str, ranges: Iterable[Range], mark: str = MARK) -> str:
    """The text with one mark in place of each run of the ranges."""
    parts: list[str] = []
    done = 0
    for start, end in sorted(ranges):
        between = text[done:start]
        if not parts or between.strip(" _-"):
            parts += [between, mark]
        done = max(done, end)
    return "".join(parts) + text[done:]
