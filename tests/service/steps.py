"""What a reviewer does to documents, without the app."""

from email.message import EmailMessage

from rolefit.agent.observer import Observer
from rolefit.service.editing import open_draft, save_draft
from rolefit.service.folder import ResumeFolder
from rolefit.service.review import make_decision


async def listed(opened, folder="pool"):
    pool = ResumeFolder(opened, folder)
    await pool.refresh(Observer())
    return pool.files()


async def file_at(opened, path, folder="pool"):
    return next(file for file in await listed(opened, folder) if file.path == path)


async def edit(opened, path, added, folder="pool"):
    draft = await open_draft(opened, await file_at(opened, path, folder))
    return await save_draft(opened, folder, draft, draft.text + added)


def decide(opened, report, path, action, note=""):
    [person] = [each for each in report.candidates if each.path == path]
    made = make_decision(action, "Kim", note, None, "app")
    opened.store.decisions.add(person.document_id, report.job.id, opened.store.jobs.text_hash(report.job.id), made)


def email(attachments):
    message = EmailMessage()
    message["From"], message["Subject"] = "sender@example.com", "Application"
    message.set_content("Please find my files attached.")
    for name, content in attachments.items():
        data = content if isinstance(content, bytes) else content.encode()
        message.add_attachment(data, "application", "octet-stream", filename=name)
    return message.as_bytes()
