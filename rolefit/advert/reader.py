"""The first stage: a job advert's title and requirements, in the advert's own words."""

import re
from collections.abc import Iterator, Sequence

from rolefit.advert.body import is_bodily_demand, without_bodily_demands
from rolefit.advert.checks import check_criteria, protected_trait
from rolefit.advert.classifier import KindProbabilities, LineClassifier, load_classifier
from rolefit.advert.clauses import one_requirement_each
from rolefit.advert.lines import AdvertLine, read_lines
from rolefit.advert.phrasing import keywords, spaced_keywords, trimmed
from rolefit.advert.selection import ClassifiedLine, Kind, is_bare_list, select, under_headings
from rolefit.advert.tables import without_tables
from rolefit.advert.title import find_title
from rolefit.advert.wording import heading_kind, is_condition, pattern
from rolefit.documents.model import Document
from rolefit.documents.non_text import without_long_runs
from rolefit.model.job import Job, Requirement, Use
from rolefit.resume.language import detect_language

DUTY_WEIGHT = 0.5
MAX_CHARACTERS, MAX_LINES = 100_000, 2000
"""Ten times a long advert. Past them the text is some other document, and reading it all would only take time."""
FEW_QUALIFICATIONS = 3
MANY_MUSTS = 20
MANY_REQUIREMENTS = 50
# How sure the classifier must be that a resume cannot show a requirement. A question moves no score, so the bar is
# higher where there is less to go by: in a short line, and higher still without the advert around it.
ASK_IN_SENTENCE = 0.5
ASK_IN_SHORT_LINE = 0.65
ASK_BY_WORDING = 0.92
_SHORT_WORDS = 8


def parse_jd(text: str, classifier: LineClassifier | None = None) -> Job:
    """Reads an advert. The requirements are empty if it has none. Only training passes a `classifier`."""
    classifier = classifier or load_classifier()
    advert = without_long_runs(Document("text", text))
    shortened = re.sub(r"([^\S\n]{40})[^\S\n]+", r"\1", advert.text[:MAX_CHARACTERS])
    found = _before_other_jobs(read_lines(without_tables(shortened)))
    lines = one_requirement_each(found[:MAX_LINES])
    probabilities = classifier.in_context(lines)
    classified = list(under_headings(lines, probabilities))
    in_english = detect_language(shortened) in ("en", None)
    chosen = select(classified, in_english=in_english)
    read, left_out = without_bodily_demands(list(_requirements(classified, chosen, classifier)))
    requirements, warnings = check_criteria(_in_order(read))
    passed_over = _passed_over(classified, chosen)
    warnings += [*left_out, *advert.warnings]
    if len(advert.text) > MAX_CHARACTERS or len(found) > MAX_LINES:
        warnings.append("The advert is too long to read to its end. Cut it down to the job itself.")
    if not in_english:
        warnings.append("The advert does not seem to be in English, so it was read by its layout. Check the criteria.")
    warnings += _count_warnings(requirements, passed_over)
    title = find_title(lines, probabilities, {each.line for each in chosen}, classifier)
    advertised = tuple(sorted(each.text for each in requirements if each.use != "ask"))
    return Job(
        title=title,
        text=text,
        requirements=requirements,
        warnings=warnings,
        passed_over=passed_over,
        advertised=advertised,
    )


def default_use(text: str, classifier: LineClassifier | None = None) -> Use:
    """Returns "ask" for a criterion that a resume cannot show, going by its wording alone. In doubt it is scored."""
    return _use(text, (classifier or load_classifier()).by_wording(text), ASK_BY_WORDING) if text.strip() else "score"


def _use(text: str, chance: KindProbabilities, bar: float) -> Use:
    if pattern("ask.showable").search(text):
        return "score"
    return "ask" if is_condition(text) or chance.ask > bar * chance.requirement else "score"


def _before_other_jobs(lines: list[AdvertLine]) -> list[AdvertLine]:
    """Cuts a page at a heading such as "Similar jobs", unless that is in a menu above the advert."""
    kinds = [heading_kind(line.text) for line in lines]
    begun = [
        kind in ("must", "nice", "duties") or len(line.text) > 100 for line, kind in zip(lines, kinds, strict=True)
    ]
    start = begun.index(True) if any(begun) else len(lines)
    return lines[: kinds.index("end", start)] if "end" in kinds[start:] else lines


def _requirements(
    lines: Sequence[ClassifiedLine], chosen: dict[ClassifiedLine, Kind], classifier: LineClassifier
) -> Iterator[Requirement]:
    bare = is_bare_list(lines)
    for each, text in _with_alternatives(lines, chosen):
        kind = chosen[each]
        parts = keywords(text, in_bare_list=bare) if kind != "duty" and (not each.line.bullet or ":" in text) else []
        if bare and len(lines) == 1 and not parts:
            parts = spaced_keywords(text, classifier)
        for part in parts or [trimmed(text, is_duty=kind == "duty")]:
            if kind == "duty":
                yield Requirement(id="", text=part, priority="nice", weight=DUTY_WEIGHT)
            else:
                bar = ASK_IN_SHORT_LINE if len(part.split()) <= _SHORT_WORDS else ASK_IN_SENTENCE
                use = default_use(part, classifier) if bare or parts else _use(part, each.probabilities, bar)
                yield Requirement(id="", text=part, priority=kind, use=use)


def _with_alternatives(
    lines: Sequence[ClassifiedLine], chosen: dict[ClassifiedLine, Kind]
) -> list[tuple[ClassifiedLine, str]]:
    """Returns each chosen line with its text. Qualifications that "or" links are one, since either will do."""
    found: list[tuple[ClassifiedLine, str]] = []
    after_qualification = linked = False
    for each in lines:
        text, is_qualification = each.line.text, chosen.get(each, "duty") != "duty"
        if pattern("choice.link").fullmatch(text):
            linked = True
            continue
        rest, opens_with_or = pattern("choice.link_before").subn("", text)
        if is_qualification and after_qualification and (linked or opens_with_or):
            first, before = found.pop()
            found.append((first, f"{trimmed(before)}; or {trimmed(rest.strip())}"))
        elif each in chosen:
            found.append((each, text))
        after_qualification, linked = is_qualification, bool(pattern("choice.link_after").search(text))
    return found


def _in_order(found: list[Requirement]) -> list[Requirement]:
    """Puts must-haves first. Of a requirement that the advert repeats, its strongest form is kept."""
    strongest = {r.text.casefold(): r for r in sorted(found, key=lambda r: (r.priority == "must", r.weight))}
    return sorted(dict.fromkeys(strongest[r.text.casefold()] for r in found), key=lambda r: r.priority != "must")


def _passed_over(lines: Sequence[ClassifiedLine], chosen: dict[ClassifiedLine, Kind]) -> list[str]:
    """Returns the lines that a person might still make a requirement of, the likeliest first."""
    unused = [each for each in lines if each not in chosen and each.is_content]
    unused = [each for each in unused if not (protected_trait(each.line.text) or is_bodily_demand(each.line.text))]
    unused.sort(key=lambda each: -each.probabilities.requirement)
    return list(dict.fromkeys(each.line.text for each in unused))


def _count_warnings(requirements: list[Requirement], passed_over: list[str]) -> list[str]:
    qualifications = [r for r in requirements if r.use == "score" and r.weight > DUTY_WEIGHT]
    musts = sum(r.priority == "must" for r in qualifications)
    if musts > MANY_MUSTS:
        return [f"Found {musts} must-haves, which is very many: few people will meet them. Keep those that matter."]
    if (scored := sum(r.use == "score" for r in requirements)) > MANY_REQUIREMENTS:
        return [f"Found {scored} requirements, which is very many: each counts for little. Keep those that matter."]
    if requirements and not musts:
        return ["Found no must-have that a resume can show. Check the criteria, and add what the job needs."]
    if requirements and len(qualifications) < FEW_QUALIFICATIONS < len(passed_over):
        return ["Found very few requirements that a resume can show. Check the advert's lines that were passed over."]
    return []
