"""Static vectors: mapped into memory while training, and copied once into the trained pipeline."""

import filecmp
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from unittest.mock import patch

import numpy as np
import srsly
from spacy import util
from spacy.language import Language
from spacy.training import initialize
from spacy.vectors import Vectors
from thinc.api import get_current_ops

from hardsplit.core.errors import HardsplitError
from hardsplit.formats.language import locate_pipeline

_TABLE = Path("vocab", "vectors")


def borrowed_files(model: Path) -> list[Path]:
    """The files of a trained pipeline that equal those of the pipeline that gave it its vectors."""
    source = _source(_vectors_name(model))
    own = model / _TABLE
    return [own] if source and own.exists() and filecmp.cmp(own, source / _TABLE, False) else []


def restore_vectors(model: Path) -> None:
    """Give a pipeline that travelled without its vectors a copy of those that its config names."""
    name = _vectors_name(model)
    if name is None or (model / _TABLE).exists():
        return
    source = _source(name)
    if source is None:
        raise HardsplitError(
            f"{model} needs the vectors of '{name}', which is neither an installed pipeline nor "
            f"a folder. Install it, for example with `python -m spacy download {name}`."
        )
    # Never a link: saving over the model would then write into the installed pipeline.
    shutil.copyfile(source / _TABLE, model / _TABLE)


def map_vectors(nlp: Language, pipeline: Path) -> None:
    """Give `nlp` the vectors of a saved pipeline, reading only the rows that get used."""
    vectors, folder = nlp.vocab.vectors, pipeline / "vocab"
    if isinstance(vectors, Vectors) and (folder / "vectors").exists():
        vectors.data = np.asarray(np.load(folder / "vectors", mmap_mode="c"))
        vectors.from_disk(folder, exclude=["strings", "vectors"])
        # That leaves out vectors.cfg too, which says how words are looked up, as for floret.
        if (settings := folder / "vectors.cfg").exists():
            vectors._set_cfg(srsly.read_json(settings))
        vectors.to_ops(get_current_ops())
    else:
        vectors.from_disk(folder, exclude=["strings"])
    for lexeme in nlp.vocab:
        lexeme.rank = getattr(vectors, "key2row", {}).get(lexeme.orth, util.OOV_RANK)


@contextmanager
def mapped_vectors() -> Iterator[None]:
    """Within this, `init_nlp` maps the vectors instead of loading their whole pipeline."""
    load = initialize.load_vectors_into_model

    def map_or_load(nlp: Language, name: str | Path) -> None:
        source = _source(name)
        if source is None:
            load(nlp, name)
        else:
            map_vectors(nlp, source)
            nlp.vocab.vectors.name = util.get_model_meta(source).get("vectors", {}).get("name")

    with patch.object(initialize, "load_vectors_into_model", map_or_load):
        yield


def _vectors_name(model: Path) -> str | None:
    if not (model / "config.cfg").is_file():
        return None
    config = util.load_config(model / "config.cfg", interpolate=True)
    name: str | None = config.get("initialize", {}).get("vectors")
    return name


def _source(name: str | Path | None) -> Path | None:
    """The folder of the pipeline `name`, if it is on this machine and has a vectors file."""
    with suppress(HardsplitError):
        if name and ((folder := locate_pipeline(str(name))) / _TABLE).exists():
            return folder
    return None
