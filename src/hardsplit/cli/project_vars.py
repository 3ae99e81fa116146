"""The vars of the weasel project, read without passing through a command line.

Weasel pastes a var into a script as it is, so a `$`, a `"` or a backslash in a path breaks the
script or changes its arguments. The scripts therefore name no vars, and each step reads them here.
"""

import logging
import os
import shlex
from pathlib import Path

import psutil
import srsly

from hardsplit.core.errors import HardsplitError, unknown_name

logger = logging.getLogger(__name__)
_PREFIX = "--vars."
_ANCESTORS = 3  # on Windows, a launcher stands between weasel and this process


def project_vars() -> dict[str, str]:
    """The values in `project.yml`, overridden as weasel would override them."""
    if not (project := Path("project.yml")).is_file():
        raise HardsplitError("there is no project.yml here. `hardsplit init DIR` writes one.")
    declared = srsly.read_yaml(project).get("vars", {})
    values = {name: "" if value is None else str(value) for name, value in declared.items()}
    arguments = iter([*_weasel_arguments(), *shlex.split(os.getenv("WEASEL_CONFIG_OVERRIDES", ""))])
    for argument in arguments:
        if argument.startswith(_PREFIX):
            name, equals, value = argument.removeprefix(_PREFIX).partition("=")
            if (name := name.replace("-", "_")) not in values:
                raise unknown_name("project var", name, values)
            values[name] = value if equals else next(arguments, "")
    return values


def _weasel_arguments() -> list[str]:
    for process in psutil.Process().parents()[:_ANCESTORS]:
        try:
            arguments = process.cmdline()
        except psutil.Error:
            break
        for place, argument in enumerate(arguments[1:], 1):
            if argument == "run" and Path(arguments[place - 1]).stem in ("project", "weasel"):
                return list(arguments[place:])
    logger.warning(
        "This step was not started by `spacy project run`, so its vars come only from project.yml "
        "and WEASEL_CONFIG_OVERRIDES."
    )
    return []
