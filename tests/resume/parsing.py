"""Shorthand for the resume tests. Every person in them is fictional."""

from rolefit.documents.model import Document
from rolefit.parsing import parse_resume

BODY = """
Experience
Data Engineer, Harbour Systems, 2018 - Present
- Built billing pipelines in Python and Airflow.
"""


def parse(text, headline=""):
    return parse_resume(Document("txt", text, headline=headline), "0" * 64)


def blind(text):
    return " ".join(parse(text).blind.split())


def positions(text):
    return [(position.title, position.began, position.ended) for position in parse(text).positions]
