from rolefit.documents.model import Document
from rolefit.hashing import text_hash
from rolefit.matching.model import BlindResume, Passage
from rolefit.parsing import parse_resume
from rolefit.retrieval.chunking import chunk


def subject_of(text, ignored=()):
    return BlindResume(resume=parse_resume(Document("txt", text), text_hash(text)), ignored=list(ignored))


def passages_of(subject):
    chunks = chunk(subject.resume, subject.text)
    return [Passage(statement=n, start=each.start, end=each.end, score=1) for n, each in enumerate(chunks)]
