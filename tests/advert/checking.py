from rolefit.advert.checks import check_criteria
from rolefit.model import Requirement


def checked(*texts, check=check_criteria):
    kept, warnings = check([Requirement(id="", text=text, priority="must") for text in texts])
    return [each.text for each in kept], warnings
