"""A report in every form that people read.

view.py says once how a candidate is shown, and outline.py sorts those views into a report's parts. A module for each
format lays them out: page.py (HTML), markdown.py, terminal.py, rows.py (CSV), workbook.py (Excel) and explain.py. The
reviewer app uses the same views and HTML macros. pack.py bundles the shortlist for a hiring manager, and
criteria.py writes a job's criteria as a file to edit.
"""
