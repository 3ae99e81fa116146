"""Free the disk of trials and corpora that no results refer to."""

import json
import re
from contextlib import suppress
from pathlib import Path

from filelock import Timeout

from hardsplit.core.errors import HardsplitError
from hardsplit.planning.workspace import KEY_LENGTH, Workspace
from hardsplit.running.trial_store import DESCRIPTION, MODEL, TrialStore, remove_folder

_KEY = rf"[0-9a-f]{{{KEY_LENGTH}}}"
_TRIAL_FOLDER = re.compile(rf"\.?({_KEY})(\.failed|\..*\.partial)?")
_CORPUS_FILE = re.compile(rf".*-({_KEY})\.spacy")


def clean(workspace: Workspace, in_use: set[str], *, models: bool = False) -> int:
    """Remove all trials but those `in_use`, and with `models` their models. Returns bytes freed."""
    if not workspace.training.is_dir():
        message = "it has no training folder. Give an audit's output folder or a project."
        raise HardsplitError(message, where=str(workspace.root))
    store, before = TrialStore(workspace.training), _size(workspace)
    corpora: set[str] = set()
    is_busy = False
    for folder in workspace.training.iterdir():
        if not (match := _TRIAL_FOLDER.fullmatch(folder.name)):
            continue
        try:
            with store.lock(match[1]).acquire(timeout=0):
                if folder.name in in_use:
                    corpora |= _corpora_of(folder)
                    if models and (folder / MODEL).is_dir():
                        remove_folder(folder / MODEL)
                elif match[2] or (folder / DESCRIPTION).is_file():
                    remove_folder(folder)
        except Timeout:  # an audit is at work on it
            is_busy = True
    for file in () if is_busy else workspace.corpus().rglob("*.spacy"):
        if (match := _CORPUS_FILE.fullmatch(file.name)) and match[1] not in corpora:
            file.unlink()
    return before - _size(workspace)


def _corpora_of(folder: Path) -> set[str]:
    description = json.loads((folder / DESCRIPTION).read_bytes())
    named = {Path(description[part]).stem[-KEY_LENGTH:] for part in ("train", "dev", "test")}
    return named | {file.stem for file in folder.glob("evaluations/*.npz")}


def _size(workspace: Workspace) -> int:
    """Linked vectors are not the workspace's own."""
    files = [*workspace.training.rglob("*"), *workspace.corpus().rglob("*")]
    size = 0
    for file in files:
        with suppress(OSError):
            size += stat.st_size if (stat := file.lstat()).st_nlink == 1 else 0
    return size
