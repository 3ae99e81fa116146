"""Faster ways to compute what spaCy and thinc compute on a CPU.

They replace private parts of both libraries, so they run only on the versions they were tested on.
"""

from importlib.metadata import version

READER = "hardsplit.corpus.v1"
TESTED_VERSIONS = {"spacy": ("3.8.21",), "thinc": ("8.3.14", "10.0.0")}


def untested_versions() -> list[str]:
    """The installed libraries, such as "thinc 11.0.0", that the speed-ups were not tested on."""
    installed = {library: version(library) for library in TESTED_VERSIONS}
    return [f"{name} {own}" for name, own in installed.items() if own not in TESTED_VERSIONS[name]]
