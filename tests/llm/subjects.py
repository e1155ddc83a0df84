import contextlib

from rolefit.documents.model import Document
from rolefit.hashing import text_hash
from rolefit.judges.llm.chat import open_chat
from rolefit.judges.llm.choice import choose_chat_model
from rolefit.matching.model import BlindResume, Passage
from rolefit.parsing import parse_resume
from rolefit.retrieval.chunking import chunk
from rolefit.settings import Settings


def subject_of(text, ignored=()):
    return BlindResume(resume=parse_resume(Document("txt", text), text_hash(text)), ignored=list(ignored))


def passages_of(subject):
    chunks = chunk(subject.resume, subject.text)
    return [Passage(statement=n, start=each.start, end=each.end, score=1) for n, each in enumerate(chunks)]


@contextlib.asynccontextmanager
async def chat_with(url, llm="tiny", say=print, **settings):
    async with open_chat(choose_chat_model(Settings(llm=llm, llm_url=url, **settings)), "answer", say) as chat:
        yield chat
