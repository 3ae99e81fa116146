"""Write the docs' tables of results from metrics/reference/.

A table stands between `<!-- KIND STUDY... -->` and `<!-- end -->`.
"""

import re
from collections.abc import Iterator
from pathlib import Path

from hardsplit.engine.results import StudyResults
from hardsplit.report.comparison_tables import external_tables
from hardsplit.report.markup import markdown_table
from hardsplit.report.origins import origin_tables
from hardsplit.report.score_tables import (
    beside_published,
    drop_tables,
    gap_tables,
)
from hardsplit.report.table import Table

ROOT = Path(__file__).parents[1]
REFERENCE = ROOT / "metrics" / "reference"
BLOCK = re.compile(r"(<!-- (\w+) ([^>]+) -->\n).*?(<!-- end -->)", re.DOTALL)
BLOG_CONDITIONS = ("wasserstein", "length", "morph", "entity-switch")
KINDS = {
    "drops": drop_tables,
    "origins": origin_tables,
    "external": external_tables,
}


def blog_table(studies: list[str]) -> Table:
    """The blog's four tables in one, each cell beside ours."""
    rows = [row for name in studies for row in StudyResults.read(REFERENCE / name).rows]
    datasets = list(dict.fromkeys(row.dataset for row in rows))
    cells = {(r.condition, r.dataset): beside_published(r.published, r.scores) for r in rows}
    body = [
        [condition, *(cell for dataset in datasets for cell in cells[condition, dataset])]
        for condition in ("standard", *BLOG_CONDITIONS)
    ]
    header = ["Condition", *(title for name in datasets for title in (f"{name}: the post", "ours"))]
    return Table("The post's scores and ours", header, body)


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
    elif kind == "blog":
        yield blog_table(studies)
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
