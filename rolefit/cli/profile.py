"""`rolefit profile`."""

import click

from rolefit.cli import options
from rolefit.cli.command import command
from rolefit.cli.output import notify, show, show_json
from rolefit.settings import Settings
from rolefit.text import line


@command
@click.argument("path")
@options.as_json
@options.settings(options.server, options.as_of)
async def run(settings: Settings, path: str, as_json: bool) -> None:
    """Show the positions, degrees, certificates and languages in the resume PATH.

    For a folder or a ZIP, show a line for each person. With --json, each line is in the JSON Resume schema.
    """
    import orjson

    from rolefit.reports import wording
    from rolefit.reports.json_resume import json_resume
    from rolefit.reports.profile import profile_line, profile_text
    from rolefit.service.profiles import read_profiles

    async with options.workspace(settings, path) as workspace:
        found = await read_profiles(workspace, workspace.files.for_server(path))
        for name, resume in found.resumes:
            if as_json:
                show_json(orjson.dumps(json_resume(resume, settings.as_of, name)).decode())
            else:
                show((profile_line if found.is_folder else profile_text)(name, resume, settings.as_of))
    for name, reason, detail in map(wording.set_aside, found.set_aside):
        notify(line(f"Set aside: {name}: {reason.lower()}. {detail}"))
