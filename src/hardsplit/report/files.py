"""The files of an output folder: the results, and the tables and the page that derive from them."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from filelock import FileLock

from hardsplit.engine.results import EXAMPLES_FILE, RESULTS_FILE, StudyResults
from hardsplit.report import markup
from hardsplit.report.summary import summarise
from hardsplit.store.outputs import check_writable, write_outputs

_DERIVED_FILES = ("tables.md", "tables.csv", "tables.tex", "report.html")


def check_output_folder(
    folder: Path, inputs: Iterable[Path] = (), others: Iterable[str] = ()
) -> None:
    """Raise now, not after the work, if the results or those `others` could not be saved there."""
    names = RESULTS_FILE, EXAMPLES_FILE, *_DERIVED_FILES, *others
    check_writable([folder / name for name in names], inputs=inputs)


def save_results(
    results: StudyResults,
    folder: Path,
    inputs: Iterable[Path] = (),
    others: Mapping[str, bytes] | None = None,
) -> None:
    """Write the results, the tables, the page and any `others`, by name."""
    own = results.files(summarise(results)) | _derived(results)
    _write({**own, **(others or {})}, folder, inputs)


def save_report(results: StudyResults, folder: Path) -> None:
    """Write only the tables and the page, beside results that stay as they are."""
    _write(_derived(results), folder, ())


def _derived(results: StudyResults) -> dict[str, bytes]:
    from hardsplit.report.page import render_page

    table = markup.csv_text(markup.flat_rows(results))
    texts = markup.markdown(results), table, markup.latex(results), render_page(results)
    return {name: text.encode() for name, text in zip(_DERIVED_FILES, texts, strict=True)}


def _write(files: Mapping[str, bytes], folder: Path, inputs: Iterable[Path]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / ".hardsplit-lock"):  # so that two audits' files do not mix
        write_outputs({folder / name: content for name, content in files.items()}, inputs=inputs)
