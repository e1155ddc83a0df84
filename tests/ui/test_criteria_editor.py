"""The criteria editor as a recruiter uses it, in Chromium."""

import pytest

from rolefit.advert.criteria_file import read_criteria
from tests.support import JOB, match, write

pytestmark = pytest.mark.browser

PLAIN = ("--embeddings", "off")
ON_THE_POOL = ("--jd", "job.txt", "--resumes", "pool", *PLAIN)


def saved():
    return [(each["text"], each["use"]) for each in match(*PLAIN)["job"]["requirements"]]


def test_a_knockout_and_a_question_are_set_and_show_in_the_ranking(review, workdir):
    robin = review(*ON_THE_POOL)
    robin.sees("at least 5 years")
    robin.switch("Edit criteria")
    robin.sees("Save and rank")
    robin.set_first_criterion("Baking sourdough")
    robin.has_criteria("Baking sourdough", "Airflow", "Kubernetes")
    robin.set_use(0, "knock-out")
    robin.set_use(2, "ask at interview")
    robin.tab("History", "No history yet")
    robin.tab("Shortlist", "Not saved yet")
    robin.press("Save and rank")
    robin.sees("1 on the shortlist. 2 lack a knock-out.")
    robin.shows_rows("Tess Okoro", "Odile Vantongeren", "Ravi Menon")
    assert "Kubernetes" in robin.page.locator(".questions").inner_text()
    assert "Kubernetes" not in robin.page.locator(".grid thead").inner_text()
    robin.open_row(1)
    robin.sees("The resume does not show “Baking sourdough”")
    robin.press("Approve")
    robin.looks_at("Ravi Menon")
    robin.press("Previous")
    robin.sees("Place 2 on the shortlist")
    assert [use for _, use in saved()] == ["knockout", "score", "ask"]


def test_a_file_fills_the_table_a_line_is_added_by_a_click_and_the_table_is_downloaded(review, workdir):
    robin = review(*ON_THE_POOL)
    robin.sees("Not ranked yet")
    robin.switch("Edit criteria")
    robin.page.get_by_role("button", name="Criteria file").click()
    robin.upload({"bad.csv": "Urgency,Requirement\nnice,COBOL\n"})
    robin.sees('does not know the column "Urgency"')
    robin.upload({"c.csv": "Spring round\nImportance;Requirement\nnice;Airflow\nmust;Airflow skills\nmust;Under 30\n"})
    robin.sees("a protected trait")
    robin.sees("it counts twice")
    robin.page.keyboard.press("Escape")
    robin.set_first_criterion("COBOL")
    robin.has_criteria("COBOL", "Airflow skills")
    robin.press_beside("Kubernetes", "Add")
    robin.has_criteria("COBOL", "Airflow skills", "Kubernetes")
    robin.page.get_by_role("button", name="Criteria file").click()
    requirements, _ = read_criteria(robin.download("Criteria for Excel"), "c.xlsx")
    assert [each.text for each in requirements] == ["COBOL", "Airflow skills", "Kubernetes"]
    robin.page.keyboard.press("Escape")
    robin.press("Discard my edits")
    robin.has_criteria("5+ years of Python", "Experience with Airflow", "Kubernetes")


def test_an_edit_of_the_advert_is_told_and_its_difference_is_taken_in(review, workdir):
    write(workdir, {"c.csv": "text,use\n5+ years of Python,knockout\nExperience with Airflow,\nKubernetes,\nCOBOL,\n"})
    match(*PLAIN, "--criteria", "c.csv")
    robin = review(*ON_THE_POOL)
    robin.sees("None of the 3 assessed fully meets the must-have R4 “COBOL”")
    write(workdir, {"job.txt": JOB.replace("Experience with Airflow", "Snowflake") + "- Terraform\n"})
    robin.sees("edited since its criteria were saved")
    assert "--reset-criteria" not in robin.everything()
    robin.press("Show what the edit adds and drops")
    robin.sees("Since the criteria were saved")
    robin.press_beside("adds Terraform", "Add")
    robin.has_criteria("Python", "Airflow", "Kubernetes", "COBOL", "Terraform")
    robin.sees("Done")
    robin.press("Make all these changes")
    robin.has_criteria("Python", "Kubernetes", "COBOL", "Terraform", "Snowflake")
    robin.press("Save and rank")
    robin.sees("With the new criteria")
    assert "edited since" not in robin.everything()
    robin.switch("Edit criteria")
    robin.press("Go back to the job's text")
    robin.has_criteria("Python", "Snowflake", "Kubernetes", "Terraform")
    assert saved()[0] == ("5+ years of Python", "knockout")


def test_a_cell_that_is_still_being_typed_in_is_saved_too(review, workdir):
    robin = review(*ON_THE_POOL)
    robin.sees("Not ranked yet")
    robin.switch("Edit criteria")
    robin.sees("Save and rank")
    robin.click_at(200, 50)
    robin.page.keyboard.press("Enter")
    robin.page.locator("textarea.gdg-input").fill("COBOL")
    robin.press("Save and rank")
    robin.sees("on the shortlist")
    assert saved()[0] == ("COBOL", "score")
