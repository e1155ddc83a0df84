import pytest

from tests.resume.parsing import BODY, parse

LETTER = (
    "Ana Ruiz\nana@example.com\n\nDear Hiring Manager,\n\nI am writing to apply for the post. "
    "I worked as a clerk from 2019 to 2023.\n\nSincerely,\nAna Ruiz\n"
)


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        (LETTER, "cover_letter"),
        (
            "Sehr geehrte Frau Lind,\n\nich bewerbe mich als Koch.\n\nMit freundlichen Grüßen\nAna Ruiz\n",
            "cover_letter",
        ),
        ("Hi,\n\nPlease find my CV attached.\n\nAna\n", "cover_letter"),
        (LETTER + BODY, "resume"),
        (LETTER + "\nSkills\nPayroll, Excel\n", "resume"),
        ("Ana Ruiz\nPython, SQL\n", "resume"),
        ("Forklift and pallet jack. Can start Monday.", "resume"),
        (
            "Ana Ruiz\nana@example.com\nHello! I am a welder with nine years in shipyards.\nThank you for reading.\n",
            "resume",
        ),
        ("Ana Ruiz\n\nEducation\nBA History\n\nDeclaration\nI hereby certify that the above is true.\n", "resume"),
        (
            "Certificate of Completion\n\nThis certifies that\nAna Ruiz\nhas completed First Aid at Work.\n",
            "certificate",
        ),
        ("To whom it may concern,\n\nIt is a pleasure to recommend Ana Ruiz.\n\nSincerely,\nBo Lind\n", "other"),
        ("INVOICE\nBill to: Northfield Ltd\nSubtotal 400\nAmount due 480\nbilling@example.com\n", "other"),
        ("Clerk\n\nAbout us\nWe are looking for a clerk.\n\nSkills\nExcel\n\nWhat we offer\nLunch\n", "other"),
        ("The river rose all night and by morning the lower fields were under water. " * 5, "other"),
    ],
)
def test_the_kind_of_document(text, kind):
    assert parse(text).kind == kind


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("I led the migration of our billing system to the cloud, with a team of five.", "en"),
        (
            "Experience\nSenior Engineer, Banco de la Nación, Rio de Janeiro\n"
            "Skills\nGo, DE, LA, ETL, y-axis, et al, k8s\nEducation",
            "en",
        ),
        ("Berufserfahrung\nEntwicklung und Betrieb von Cloud Services mit Java für die Bank", "de"),
        ("Gestion des stocks et suivi de la facturation pour les clients dans le Nord", "fr"),
        ("Gestión de las cuentas y atención al cliente en el área de ventas para los socios", "es"),
        ("Gestione della contabilità e dei rapporti con i clienti presso una banca di Roma", "it"),
        ("Gestão das contas e atendimento ao cliente em uma empresa do setor com os sócios", "pt"),
        ("Verantwoordelijk voor het beheer van de administratie bij een bank en op kantoor", "nl"),
        ("Obsługa klientów oraz praca w zespole na stanowisku dla firmy z Krakowa i Łodzi", "pl"),
        ("Jag har arbetat med utveckling av system för banker och är van att leda", "sv"),
        ("Разработка и поддержка платёжных сервисов на Python и Django для банка", "ru"),
        ("Розробка і підтримка платіжних сервісів для банків України", "uk"),
        ("负责支付系统的设计与开发，带领五人团队完成了系统迁移和上线工作。", "zh"),
        ("決済システムの設計と開発を担当し、五人のチームを率いました。", "ja"),
        ("Python, SQL, Kubernetes", None),
        ("", None),
    ],
)
def test_the_language(text, language):
    assert parse(text).language == language
