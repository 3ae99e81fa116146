"""Verified downloads. Weasel's own command exits with 0 on a failure, and keeps a wrong file."""

import hashlib
import os
import shutil
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import srsly

from hardsplit.core.errors import HardsplitError
from hardsplit.core.hashing import file_digest
from hardsplit.store.atomic import replacing

MIRROR_VARIABLE = "HARDSPLIT_DATA"
_TIMEOUT_SECONDS = 60


@dataclass(frozen=True)
class Download:
    """A file that the project declares, with its checksum."""

    path: Path
    url: str
    md5: str | None = None
    git_blob: str | None = None

    def matches(self, file: Path) -> bool:
        """Whether a file has the declared checksum."""
        if self.git_blob:
            content = file.read_bytes()
            return (
                hashlib.sha1(b"blob %d\0%b" % (len(content), content)).hexdigest() == self.git_blob
            )
        return self.md5 is None or file_digest(file, "md5") == self.md5.lower()


def declared_downloads(project_file: Path, needed: Iterable[Path]) -> list[Download]:
    """The assets of a `project.yml` that have a URL and lie at or under the `needed` paths."""
    assets = srsly.read_yaml(project_file).get("assets", []) if project_file.is_file() else []
    wanted = {path.resolve() for path in needed}
    return [
        Download(Path(asset["dest"]), asset["url"], asset.get("checksum"), asset.get("git_blob"))
        for asset in assets
        if "url" in asset and any(map(Path(asset["dest"]).resolve().is_relative_to, wanted))
    ]


def fetch(download: Download) -> str:
    """Put the file in place, from the mirror if that has it. Returns where it came from."""
    path = download.path
    if path.is_file():
        if download.matches(path):
            return "already there"
        path.replace(path.with_name(f"{path.name}.{file_digest(path)[:8]}.rejected"))
    mirror = os.environ.get(MIRROR_VARIABLE)
    name = Path(*path.parts[-2:])
    mirrored = Path(mirror, name) if mirror else None
    source = str(mirrored) if mirrored and mirrored.is_file() else download.url
    remedy = f"Try again, or get the file elsewhere and put it at ${MIRROR_VARIABLE}/{name}."
    with replacing(path) as partial:
        if source == download.url:
            _download(source, partial, remedy)
        else:
            shutil.copyfile(source, partial)
        if not download.matches(partial):
            message = f"its checksum is not the one in project.yml, so it is corrupt. {remedy}"
            raise HardsplitError(message, where=source)
    return f"from {source}"


def _download(url: str, path: Path, remedy: str) -> None:
    import requests

    try:
        with requests.get(url, stream=True, timeout=_TIMEOUT_SECONDS) as response:
            response.raise_for_status()
            with path.open("wb") as file:
                file.writelines(response.iter_content(1 << 20))
    except requests.RequestException as error:
        status = getattr(error.response, "status_code", None)
        cause = f"HTTP {status}" if status else type(error).__name__
        raise HardsplitError(f"the download failed ({cause}). {remedy}", where=url) from None
