"""Replaces people's names, contact details and file names in a text with a mark."""

import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple, Self

from rolefit.model import Candidate, DocumentSummary, ReportJob
from rolefit.privacy.contact import possible_contacts
from rolefit.privacy.mentions import capitalised_mentions, possible_mentions, searchable, user_names
from rolefit.resume.lexicon import UNSPACED_SCRIPTS, WORD, fold
from rolefit.resume.lines import Range
from rolefit.resume.model import Resume

MARK = "[hidden]"


class KnownNames(NamedTuple):
    """The names by which some people may be mentioned, in `searchable` form."""

    phrases: frozenset[str] = frozenset()
    """Whole names, e-mail addresses and file names: the only ways in which the program speaks of somebody."""
    words: frozenset[str] = frozenset()
    """First and last names, which a reviewer may use alone."""

    @classmethod
    def of(cls, people: Sequence[Candidate | DocumentSummary], paths: Iterable[str | None]) -> Self:
        names = [each.name for each in people]
        return cls(_phrases([*names, *(each.email for each in people), *_file_names(paths)]), words_of(names))

    def without(self, kept: frozenset[str]) -> Self:
        return self._replace(phrases=self.phrases - kept, words=self.words - kept)

    def in_full(self, text: str) -> list[Range]:
        return possible_mentions(text, self.phrases) if text else []

    def in_part(self, text: str) -> list[Range]:
        return self.in_full(text) + capitalised_mentions(text, self.words) if text else []


class Redactor(NamedTuple):
    """Hides the subject of a text, who is named by `own`, and anybody's contact details."""

    own: KnownNames = KnownNames()
    pool: KnownNames = KnownNames()
    """The other people of whom a note or a message may speak."""
    resume: Resume | None = None
    namesakes: frozenset[str] = frozenset()
    """Parts of the name that are skills too, like Ruby. Hiding them would spoil the evidence and betray the name."""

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
        spellings = [joint.join(name.split()) for name in names for joint in ("", ".", "-", "_")]
        spellings += [user_name for name in names for user_name in user_names(name)]
        own = KnownNames(_phrases([*names, *spellings, person.email, *_file_names(paths)]), words)
        return cls(own, pool, resume, words & (asked | words_of(resume.skills if resume else [])))

    def scrub(self, text: str) -> str:
        """Scrubs text that may speak of anybody, such as a reviewer's note."""
        return self.scrub_own(text, self.pool.in_part(text))

    def scrub_own(self, text: str, found: Iterable[Range] = ()) -> str:
        """Scrubs text from the subject's own file that was never blind. Any part of the name goes, in any case."""
        blinded = (
            [self.resume.text[start:end].strip() for start, end in self.resume.identity_ranges] if self.resume else []
        )
        phrases = self.own.words | self.own.phrases | _phrases(each for each in blinded if len(each) > 4)  # not "he"
        return self._hide(text, [*found, *possible_mentions(text, phrases)])

    def scrub_judged(self, text: str, found: Iterable[Range] = ()) -> str:
        """Scrubs text by a judge, who saw only the blind resume. Namesakes stay, as do single words in lower case."""
        words = self.own.words - self.namesakes
        return self._hide(text, [*found, *self.own.in_full(text), *capitalised_mentions(text, words)])

    def scrub_quote(self, text: str, start: int) -> str:
        """Scrubs the span of the resume that begins at `start`. Whatever was blinded in it goes too."""
        end, blinded = start + len(text), self.resume.identity_ranges if self.resume else []
        return self.scrub_judged(
            text, [(max(a, start) - start, min(b, end) - start) for a, b in blinded if a < end and b > start]
        )

    def _hide(self, text: str, found: list[Range]) -> str:
        return redact(text, found + possible_contacts(text, self.resume.phones if self.resume else ()))


def words_of(texts: Iterable[str | None]) -> frozenset[str]:
    """The folded words of some names or texts, without initials."""
    found = WORD.findall(fold(unicodedata.normalize("NFC", " ".join(filter(None, texts)))))
    return frozenset(word for word in found if len(word) > 1 or word >= UNSPACED_SCRIPTS)


def job_words(job: ReportJob) -> frozenset[str]:
    """The words of the job's title and requirements, which a reader needs even where one is somebody's name."""
    return words_of([job.title, *(each.text for each in job.requirements)])


def _phrases(texts: Iterable[str | None]) -> frozenset[str]:
    # macOS writes the accents of a file's name as characters of their own.
    return frozenset(searchable(form) for text in texts if text for form in {text, unicodedata.normalize("NFC", text)})


def _file_names(paths: Iterable[str | None]) -> list[str]:
    return [name for path in paths if path for name in (path, path.rpartition("/")[2])]


def redact(text: str, ranges: Iterable[Range]) -> str:
    """The text with one mark in place of each run of the ranges."""
    parts: list[str] = []
    done = 0
    for start, end in sorted(ranges):
        between = text[done:start]
        if not parts or between.strip(" _-"):
            parts += [between, MARK]
        done = max(done, end)
    return "".join(parts) + text[done:]
