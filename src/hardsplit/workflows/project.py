"""Write the weasel project from the installed package."""

from pathlib import Path

from hardsplit.core.template import TEMPLATE, TEMPLATE_PARTS
from hardsplit.store.outputs import write_outputs


def write_project(folder: Path) -> None:
    tops = [TEMPLATE / part for part in TEMPLATE_PARTS]
    sources = [file for top in tops for file in (top, *top.rglob("[!.]*")) if file.is_file()]
    write_outputs({folder / file.relative_to(TEMPLATE): file.read_bytes() for file in sources})
    for name in ("corpus", "training", "metrics"):
        (folder / name).mkdir(exist_ok=True)
