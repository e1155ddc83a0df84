from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rolefit.resume.dates import find_period
from rolefit.resume.model import Position
from rolefit.resume.tenure import months, union_months
from tests.resume.parsing import positions

AS_OF = date(2026, 12, 1)


def span(began, ended, as_of=AS_OF):
    return months(Position(start=0, heading_end=0, end=0, began=began, ended=ended), as_of)


@pytest.mark.parametrize(
    ("written", "began", "ended"),
    [
        ("2019 - 2023", "2019", "2023"),
        ("2019–2023", "2019", "2023"),
        ("2019\xad2023", "2019", "2023"),
        ("(2019-23)", "2019", "2023"),
        ("2011/12", "2011", "2012"),
        ("1998-02 - 2001-11", "1998-02", "2001-11"),
        ("Jan 2018 — Dec 2020", "2018-01", "2020-12"),
        ("Sept. 2018 to March, 2020", "2018-09", "2020-03"),
        ("JAN2018-DEC2020", "2018-01", "2020-12"),
        ("Jan '22 – Present", "2022-01", "present"),
        ("Jan’19 – Aug’21", "2019-01", "2021-08"),
        ("Jan-19 to Aug-21", "2019-01", "2021-08"),
        ("Mar 19 - Aug 21", "2019-03", "2021-08"),
        ("'15 - '19", "2015", "2019"),
        ("03/2019 - 08/2024", "2019-03", "2024-08"),
        ("3/19 – 8/24", "2019-03", "2024-08"),
        ("03-2019 - 08-2024", "2019-03", "2024-08"),
        ("2019/03 - 2024/08", "2019-03", "2024-08"),
        ("2019.03 ~ 2024.08", "2019-03", "2024-08"),
        ("01.03.2019 – 31.08.2024", "2019-03", "2024-08"),
        ("01/03/2019 – 31/08/2024", "2019-03", "2024-08"),
        ("01/15/2019 – 08/31/2024", "2019-01", "2024-08"),
        ("2019-03-01 to 2024-08-31", "2019-03", "2024-08"),
        ("March 4, 2019 through June 30th, 2021", "2019-03", "2021-06"),
        ("4th March 2019 till date", "2019-03", "present"),
        ("June - August 2021", "2021-06", "2021-08"),
        ("Nov - Feb 2021", "2020-11", "2021-02"),
        ("Summer 2021", "2021-06", "2021-08"),
        ("Fall 2019 - Spring 2021", "2019-09", "2021-05"),
        ("Q2 2019 - Q3 2020", "2019-04", "2020-09"),
        ("2021", "2021", "2021"),
        ("May 2021", "2021-05", None),
        ("since 2019", "2019", "present"),
        ("2019 –", "2019", "present"),
        ("2019 onwards", "2019", "present"),
        ("Jul 2013 | Present", "2013-07", "present"),
        ("seit März 2020", "2020-03", "present"),
        ("Okt. 2017 bis heute", "2017-10", "present"),
        ("de février 2018 à août 2020", "2018-02", "2020-08"),
        ("janv. 2021 - aujourd’hui", "2021-01", "present"),
        ("enero de 2019 - actualidad", "2019-01", "present"),
        ("dal 2015 al 2019", "2015", "2019"),
        ("maio 2016 até dezembro 2018", "2016-05", "2018-12"),
        ("mrt 2020 t/m heden", "2020-03", "present"),
        ("październik 2018 – obecnie", "2018-10", "present"),
        ("maj 2019 – pågående", "2019-05", "present"),
        ("2019年3月 - 至今", "2019-03", "present"),
    ],
)
def test_dates_are_read_as_people_type_them(written, began, ended):
    assert positions(f"Experience\nAnalyst, Northfield Ltd, {written}\n- Kept records.\n") == [
        ("Analyst", began, ended)
    ]


@pytest.mark.parametrize(
    ("began", "ended", "length"),
    [
        ("2019", "2023", 48),
        ("2018-01", "2020-12", 36),
        ("2021", "2021", 6),
        ("2021-05", "2021-05", 1),
        ("2021-10", "2021", 3),
        ("2021", "2021-02", 2),
        ("2026-01", "present", 12),
        ("2025-01", "2030-01", 24),
    ],
)
def test_months_are_counted(began, ended, length):
    assert union_months([span(began, ended)]) == length


@pytest.mark.parametrize(
    ("began", "ended"), [(None, None), ("2020-01", None), ("2027-02", "present"), ("2022", "2020")]
)
def test_unknown_future_and_impossible_dates_are_not_zero(began, ended):
    assert span(began, ended) is None


@pytest.mark.parametrize("written", ["1 de septiembre del 2019", "september 3rd, 2019", "1/9/2019", "sept '19"])
def test_a_date_is_found_whole_after_prose_and_other_numbers(written):
    line = f"ran 3 depots with 150 staff and 12000 pallets, as the manager of the site, {written}"
    found = find_period(line)
    assert (line[found.start : found.end], found.began) == (written, "2019-09")


DATES = st.builds(
    lambda year, month: f"{year}-{month:02}" if month else str(year), st.integers(2020, 2030), st.integers(0, 12)
)


@settings(derandomize=True, deadline=None)
@given(DATES, DATES | st.just("present"), st.dates(date(2020, 1, 1), date(2030, 1, 1)))
def test_a_range_is_never_empty_or_past_the_date(began, ended, as_of):
    found = span(began, ended, as_of)
    assert found is None or found[0] < found[1] <= 12 * as_of.year + as_of.month


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 50), st.integers(0, 50))))
def test_positions_held_at_once_count_once(ranges):
    assert union_months(ranges) == len({month for start, end in ranges for month in range(start, end)})
