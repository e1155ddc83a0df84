import random

import pytest

from rolefit.index.people.query import QueryError, parse_query


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("accountant NOT payroll", "accountant AND NOT payroll"),
        ("accountant and not payroll", "accountant AND NOT payroll"),
        ("accountant -payroll", "accountant AND NOT payroll"),
        ("a b OR c NOT d", "(a AND b) OR (c AND NOT d)"),
        ("sap|oracle&&cpa", "sap OR (oracle AND cpa)"),
        ("NOT (a OR b)", "NOT (a OR b)"),
        ("“head chef”, android; notary\norigami", '"head chef" AND android AND notary AND origami'),
        ('Title: (chef OR "line cook*")', 'title:chef OR title:"line cook*"'),
        ('"OR" nurse', '"OR" AND nurse'),
        ("C++ C# .NET R&D front-end CI/CD", "C++ AND C# AND .NET AND R&D AND front-end AND CI/CD"),
        ("years:5 years:5+ years:<2.5 years:3-6", "years:>=5 AND years:>=5 AND years:<2.5 AND years:3-6"),
    ],
)
def test_a_query_is_read_as_recruiters_write_it(typed, read):
    assert str(parse_query(typed)) == read


@pytest.mark.parametrize(
    ("before", "fault", "said"),
    [
        ("", "", "must start with a word"),
        ("cpa AND ", "(sap OR oracle", "never closed"),
        ("sap OR oracle", ") cpa", "never opened"),
        ("cpa ", '"month end', "quotation mark is never closed"),
        ("sap ", "AND", "AND needs a word after"),
        ("sap AND ", "OR cpa", "on each side"),
        ("", "OR nurse", 'write "OR"'),
        ("sap ", "()", "needs a word after"),
        ("sap ", "title:", "needs a word after"),
        ("sap ", "company:orme", "employer:"),
        ("title:(chef OR ", "skill:grill)", "one field"),
        ("acc", "*ant", "wildcard"),
        ("wom", "?n", "wildcard"),
        ("sap ", "*", "no letter or digit"),
        ("sap ", "NEAR/3 oracle", "nearness"),
        ("years:", "many", "years:5"),
        ("years:", "9-3", "years:5"),
        ("(" * 41, "(" * 900, "nested too deeply"),
    ],
)
def test_an_error_points_at_the_fault(before, fault, said):
    with pytest.raises(QueryError, match=f"at character {len(before) + 1}\\. .*{said}") as error:
        parse_query(before + fault)
    query, mark = error.value.pointer.split("\n")
    assert query[mark.index("^") :].startswith(fault[:10])


def test_any_text_is_either_refused_or_read_back_the_same():
    chance, read = random.Random(1), 0
    parts = ["sap", "c++", "AND", "or", "NOT", "title:", "years:", *'-()"*5é|&   ']
    for _ in range(3000):
        try:
            query = parse_query("".join(chance.choices(parts, k=chance.randint(1, 8))))
        except QueryError:
            continue
        read += 1
        assert parse_query(str(query)) == query
    assert read > 300


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("sap !payroll", "sap AND NOT payroll"),
        ("'month end' OR ‘children’s nurse’", '"month end" OR "children’s nurse"'),
        ("bachelor's o'neill", "bachelor's AND o'neill"),
    ],
)
def test_an_exclamation_mark_rules_out_and_single_quotes_make_a_phrase(typed, read):
    assert str(parse_query(typed)) == read
