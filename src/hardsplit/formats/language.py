"""spaCy pipelines by language code or by name. spaCy is imported only when one is needed."""

from __future__ import annotations

import pkgutil
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from hardsplit.core.errors import HardsplitError, UnsuitableCorpusError, unknown_name

if TYPE_CHECKING:
    from spacy.language import Language


@cache
def blank_pipeline(lang: str) -> Language:
    import spacy.lang

    try:
        return spacy.blank(lang)
    except ImportError as error:
        known = [
            module.name for module in pkgutil.iter_modules(spacy.lang.__path__) if module.ispkg
        ]
        if lang not in known:
            raise unknown_name("language", lang, known) from None
        raise HardsplitError(f"--lang {lang}: {error}") from None


def locate_pipeline(name: str) -> Path:
    """The folder of an installed or saved pipeline."""
    from spacy.util import get_package_path, is_package

    if (Path(name) / "config.cfg").is_file():
        return Path(name)
    if name.isidentifier() and is_package(name):
        for config in get_package_path(name).glob("*/config.cfg"):
            return config.parent
    raise UnsuitableCorpusError(
        f"the spaCy pipeline '{name}' is neither installed nor a folder with a config.cfg. "
        f"Install it (python -m spacy download {name}) or give its folder."
    )


def stop_words(lang: str) -> set[str]:
    return blank_pipeline(lang).Defaults.stop_words
