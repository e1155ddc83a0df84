"""rolefit ranks resumes against a job, with a quote for every claim. docs/python.md describes the names here."""

TYPE_CHECKING = False  # importing typing for it would take longer than all the rest
if TYPE_CHECKING:
    from rolefit.api import amatch, match
    from rolefit.errors import RolefitError
    from rolefit.model import Report

__version__ = "0.1.0"
__all__ = ["Report", "RolefitError", "amatch", "match"]

_MODULES = {"Report": "model", "RolefitError": "errors", "amatch": "api", "match": "api"}


def __getattr__(name: str) -> object:
    """Import a public name at its first use, since every command and worker process imports this package."""
    if name not in _MODULES:
        raise AttributeError(f"module 'rolefit' has no attribute {name!r}")
    import importlib

    return getattr(importlib.import_module(f"rolefit.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
