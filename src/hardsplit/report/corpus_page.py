"""`inspect.html`: a corpus's counts and findings, in one file that needs no network."""

from collections.abc import Iterable
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from hardsplit.diagnostics.inspection import Inspection
from hardsplit.report.corpus_tables import finding_tables, inspection_notes, inspection_tables
from hardsplit.store.atomic import json_bytes
from hardsplit.store.outputs import write_outputs


def save_inspection(found: Inspection, folder: Path, inputs: Iterable[Path] = ()) -> None:
    """Write the page, and the same as `inspect.json`."""
    loader = PackageLoader(__package__)
    environment = Environment(loader=loader, autoescape=True, undefined=StrictUndefined)
    environment.tests["marked"] = lambda cell: False
    page = environment.get_template("inspect.html").render(
        notes=inspection_notes(found),
        counts=list(inspection_tables(found)),
        findings=list(finding_tables(found)),
    )
    files = {"inspect.html": page.encode(), "inspect.json": json_bytes(found, indent=2)}
    write_outputs({folder / name: content for name, content in files.items()}, inputs=inputs)
