"""`inspect.html`: a corpus's counts and findings, in one file that needs no network."""

from collections.abc import Iterable
from pathlib import Path

from hardsplit.core.invocation import COMMAND
from hardsplit.diagnostics.inspection import Inspection
from hardsplit.report.blocks import Advice, Block, Fold, Section
from hardsplit.report.corpus_tables import finding_tables, inspection_findings, inspection_tables
from hardsplit.report.page import render_shell
from hardsplit.store.atomic import json_bytes
from hardsplit.store.outputs import write_outputs

_NOTATION = "In these sentences, [Oslo|LOC] stands for the mention Oslo with the label LOC."


def save_inspection(found: Inspection, folder: Path, inputs: Iterable[Path] = ()) -> None:
    """Write the page, and the same as `inspect.json`."""
    faults: list[Block] = [Fold(t.title, [t], len(t.rows) <= 50) for t in finding_tables(found)]
    command = COMMAND.get()
    sections = [
        Section("data", [*inspection_tables(found)]),
        Section("errors", faults and [_NOTATION, *faults], "What should I check?"),
        Section(
            "repeat",
            [Advice("", "Run this in the folder where it first ran.", [command])]
            if command
            else [],
        ),
    ]
    page = render_shell("corpus check", inspection_findings(found), sections)
    files = {"inspect.html": page.encode(), "inspect.json": json_bytes(found, indent=2)}
    write_outputs({folder / name: content for name, content in files.items()}, inputs=inputs)
