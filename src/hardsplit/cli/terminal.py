"""Tables, sentences and progress in the terminal. A log file gets plain lines."""

import textwrap
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from datetime import timedelta
from typing import TYPE_CHECKING, Literal

from rich import box
from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn
from rich.table import Table as RichTable
from rich.text import Text

from hardsplit.report.table import Marked, Table

if TYPE_CHECKING:
    from hardsplit.report.blocks import Finding

_LOG_WIDTH = 200
_WIDEST_TEXT = 100
_LOG_SECONDS = 30


def say(text: str, *, error: bool = False) -> None:
    """Print a paragraph, on standard error if `error` is set."""
    console = Console(stderr=error)
    console.print(_plain(text), soft_wrap=not console.is_terminal)


def show_findings(findings: Iterable["Finding"]) -> None:
    """Print a list. A command stays on one line, so that it can be copied."""
    console = Console(soft_wrap=True)
    console.print("", _plain("Findings", "bold"), sep="\n")
    for finding in findings:
        lines = [text := f"- {finding.name}: {_plain(finding.text)}"]
        if console.is_terminal:
            width = min(console.width, _WIDEST_TEXT)
            lines = textwrap.wrap(text, width, subsequent_indent="  ", break_on_hyphens=False)
        for line in lines:
            console.print(_plain(line))
        if finding.command:
            console.print(_plain(f"    {finding.command}", "cyan"))


def show_tables(tables: Iterable[Table]) -> None:
    """Print tables with their titles."""
    console = Console()
    if not console.is_terminal:
        console.width = _LOG_WIDTH
    for table in tables:
        shown = RichTable(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=0)
        for column, heading in enumerate(table.header):
            justify: Literal["left", "right"] = "left" if column < table.text_columns else "right"
            shown.add_column(_plain(heading), justify=justify, overflow="fold")
        for row in table.rows:
            shown.add_row(*(_plain(cell, "bold red" * isinstance(cell, Marked)) for cell in row))
        console.print("", _plain(table.title, "bold"), shown, sep="\n")


def _plain(text: str, style: str = "") -> Text:
    """Users' text, without markup or control codes."""
    return Text("".join(c if c.isprintable() else " " for c in text), style)


@contextmanager
def progress(unit: str) -> Iterator[Callable[[float, int], None]]:
    """Yield a function to call with how many are done and how many there are."""
    console = Console(stderr=True)
    columns = BarColumn(), TextColumn("{task.description}")
    bar = Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
    task = bar.add_task("", visible=False)
    started, logged, last, ahead = time.monotonic(), 0.0, (0.0, 0), 0.0

    def update(done: float, total: int) -> None:
        nonlocal started, logged, last, ahead
        now = time.monotonic()
        if last[1] == last[0]:  # a new stage, which may have had a head start
            started, ahead = now, done
        line = f"{int(done)} of {total} {unit} done"
        if ahead < done < total:
            left = (now - started) * (total - done) / (done - ahead)
            line += f", about {timedelta(seconds=round(left))} left"
        bar.update(task, completed=done, total=total, description=line, visible=True)
        is_due = now - logged > _LOG_SECONDS or (int(done) > int(last[0]) and now - logged > 5)
        if not console.is_terminal and (is_due or done == total):
            logged = now
            say(line, error=True)
        last = done, total

    with bar if console.is_terminal else nullcontext():
        yield update
