"""`rolefit backup`."""

from pathlib import Path

import click

from rolefit.cli import options
from rolefit.cli.command import command
from rolefit.cli.output import notify, show
from rolefit.settings import Settings


@command
@click.argument("folder", metavar="DIR", type=options.home_path)
@options.settings()
async def run(settings: Settings, folder: Path) -> None:
    """Write a copy of the data folder into DIR, also while rolefit runs. The copy opens with --data-dir DIR."""
    from rolefit.service.upkeep import back_up

    if faults := await back_up(settings, folder, notify):
        notify(f"Damaged records: {len(faults)}, in the backup too. Keep your older backups, and run `rolefit doctor`.")
    show(f"Backed up to {folder}. To use it, give it as --data-dir, or put it in the place of {settings.data_dir}.")
    show("It holds the applicants' data, unencrypted. Your resume, job and report files are not in it.")
