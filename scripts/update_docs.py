"""Write the docs' tables of results from metrics/reference/.

A table stands between `<!-- KIND STUDY... -->` and `<!-- end -->`.
"""

import csv
import re
from collections.abc import Iterator
from pathlib import Path

from hardsplit.engine.results import Rates, StudyResults
from hardsplit.report.comparison_tables import external_tables
from hardsplit.report.markup import markdown_table
from hardsplit.report.origins import origin_tables
from hardsplit.report.score_tables import (
    beside_published,
    drop_tables,
    gap_tables,
    published_tables,
)
from hardsplit.report.table import Table

ROOT = Path(__file__).parents[1]
REFERENCE = ROOT / "metrics" / "reference"
BLOCK = re.compile(r"(<!-- (\w+) ([^>]+) -->\n).*?(<!-- end -->)", re.DOTALL)
BLOG_CONDITIONS = ("wasserstein", "length", "morph", "entity-switch")
KINDS = {
    "drops": drop_tables,
    "gaps": gap_tables,
    "origins": origin_tables,
    "external": external_tables,
    "published": published_tables,
}


def probe_table(folder: Path) -> Table:
    """What scripts/probe_blog.py found."""
    rows = StudyResults.read(folder).rows
    published = {row.condition: row.published for row in rows}
    body = [
        [
            *(probe[key] for key in ("condition", "probe", "config")),
            *beside_published(published[probe["condition"]], Rates.model_validate(probe)),
        ]
        for probe in csv.DictReader((folder / "probes.csv").read_text("utf-8").splitlines())
    ]
    header = ["Condition", "Probe", "Config", "Published P / R / F", "Probe P / R / F"]
    return Table(f"Probes: {rows[0].dataset}", header, body, text_columns=3)


def readings_table(studies: list[str]) -> Table:
    """The reading of each of the blog's conditions, in each study."""
    found = [next(gap_tables(StudyResults.read(REFERENCE / name).rows)) for name in studies]
    readings = [{row[0]: row[-1] for row in table.rows} for table in found]
    body = [[name, *(each[name] for each in readings)] for name in BLOG_CONDITIONS]
    header = ["Condition", *(name.removeprefix("controlled-") for name in studies)]
    return Table("The blog's comparisons", header, body, text_columns=len(header))


def tables(kind: str, studies: list[str]) -> Iterator[Table]:
    if kind == "readings":
        yield readings_table(studies)
    elif kind == "probes":
        yield from (probe_table(REFERENCE / name) for name in studies)
    else:
        yield from KINDS[kind](
            [r for name in studies for r in StudyResults.read(REFERENCE / name).rows]
        )


def updated(text: str) -> str:
    def fill(block: re.Match[str]) -> str:
        found = tables(block[2], block[3].split())
        body = "".join(f"\n**{table.title}**\n\n{markdown_table(table)}\n" for table in found)
        return f"{block[1]}{body}\n{block[4]}"

    return BLOCK.sub(fill, text)


if __name__ == "__main__":
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        page.write_text(updated(page.read_text(encoding="utf-8")), encoding="utf-8")
