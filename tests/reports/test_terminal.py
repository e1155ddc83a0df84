import io

from rich.cells import cell_len

from tests.reports.fiction import candidate, pool, report
from tests.reports.reading import printed, shown


def test_the_shortlist_comes_with_quotes_gaps_counts_and_the_files_set_aside():
    text = shown(pool(), "terminal")
    assert "R1 must 5+ years of Python" in text and "missing 5+ years of Python" in text
    assert "“Built Python services that settle 2 million payments a day” (experience, page 1)" in text
    assert "locked.pdf: could not be read. The PDF needs a password." in text
    assert "15 files found = 12 candidates + 3 set aside" in text


def test_piped_output_fits_80_columns_with_no_colour_or_padding():
    full = pool(llm="llama3.1:8b")
    full.candidates[0].name = "山田 太郎 " * 20
    lines = printed(full).splitlines()
    assert max(map(cell_len, lines)) <= 80
    assert all(each == each.rstrip() and each.isprintable() for each in lines)


def test_a_big_pool_prints_little_more_than_a_small_one_and_says_who_was_only_screened():
    text = printed(pool(people=1000, depth=100))
    assert len(text.splitlines()) < 200 and "Only screened: 900" in text


def test_a_narrow_code_page_costs_letters_and_not_the_run():
    pipe = io.TextIOWrapper(io.BytesIO(), encoding="cp1252", write_through=True)
    printed(report([candidate("Zoë Łoś")]), pipe)
    assert "Zoë ?o?" in pipe.buffer.getvalue().decode("cp1252")
