"""From the names and functions that the user gave to learners."""

from dataclasses import replace
from pathlib import Path

from hardsplit.core.errors import HardsplitError
from hardsplit.learners.functions import function_learner, names_function
from hardsplit.learners.protocols import Learner
from hardsplit.learners.spacy_config import ConfigChoice, spacy_learners


def choose_learners(choice: ConfigChoice, lang: str, workspace: Path) -> list[Learner]:
    """A learner for each config and then for each function, for text in `lang`."""
    functions = [each for each in choice.configs if callable(each) or names_function(each)]
    configs = [each for each in choice.configs if each not in functions]
    learners: list[Learner] = [*spacy_learners(replace(choice, configs=configs), lang, workspace)]
    for function in dict.fromkeys(functions):
        learner = function_learner(
            function if callable(function) else str(function), lang, choice.code
        )
        if any(other.name == learner.name for other in learners):
            raise HardsplitError(f"two learners are called {learner.name}. Rename one.")
        learners.append(learner)
    return learners
