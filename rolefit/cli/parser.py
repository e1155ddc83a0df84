"""An argument parser in which a setting comes from its flag, then `ROLEFIT_<FLAG>`, then its default."""

import argparse
import os

from rolefit.environment import setting

_SWITCH = {"1": True, "true": True, "yes": True, "on": True, "0": False, "false": False, "no": False, "off": False}


class Parser(argparse.ArgumentParser):
    def parse_settings(self, words: list[str]) -> argparse.Namespace:
        """Parse the flags, and fill those that were left out from the environment."""
        self.allow_abbrev = False
        given = {word.partition("=")[0] for word in words}
        implied: list[str] = []
        for action in self._actions:
            flag = next((option for option in action.option_strings if option.startswith("--")), None)
            if flag and flag != "--help" and given.isdisjoint(action.option_strings):
                implied += self._from_environment(action, flag)
        return self.parse_args(implied + words)

    def _from_environment(self, action: argparse.Action, flag: str) -> list[str]:
        name = "ROLEFIT_" + flag[2:].replace("-", "_").upper()
        if (value := setting(name)) is None:
            return []
        if action.nargs == 0:
            if value.lower() not in _SWITCH:
                self.error(f"{name} is {value!r}; set it to true or false")
            return [flag] if _SWITCH[value.lower()] else []
        values = value.split(os.pathsep) if isinstance(action, argparse._AppendAction) else [value]
        for each in values:
            try:
                self._check_value(action, self._get_value(action, each))
            except argparse.ArgumentError as error:
                self.error(f"{name} (in the environment or .env): {error.message}")
        return [f"{flag}={each}" for each in values]
