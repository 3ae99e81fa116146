"""`inspect` and `convert`."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo

from hardsplit.cli.flags import Json
from hardsplit.cli.input_flags import InputFlags, ReadFlags

_MOST_PRINTED = 5


def inspect(
    *,
    corpus: InputFlags,
    as_json: Json = False,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="DIR", help="Write inspect.html and inspect.json here."),
    ] = None,
    limit: Annotated[
        int | None, Option(min=0, help="Findings of each kind; 5 in the terminal, else 1000.")
    ] = None,
    rank: Annotated[
        bool | None,
        Option("--rank/--no-rank", help="Rank label errors; by default up to 500,000 tokens."),
    ] = None,
    reading: ReadFlags,
) -> None:
    """Count what a corpus holds, and list its leaks and likely label errors.

    Example: hardsplit inspect --train train.conll --test test.conll -o checked
    """
    from hardsplit.cli.terminal import say, show_findings, show_tables
    from hardsplit.diagnostics.inspection import MOST_LISTED, inspect_corpus
    from hardsplit.report.corpus_tables import (
        finding_tables,
        inspection_findings,
        inspection_tables,
    )

    documents = corpus.read(reading, may_repeat=True, purpose="any")
    found = inspect_corpus(documents, limit=MOST_LISTED if limit is None else limit, rank=rank)
    if as_json:
        echo(json.dumps(found, indent=2))
    else:
        most = _MOST_PRINTED if limit is None else limit
        show_tables([*inspection_tables(found), *finding_tables(found, most)])
        show_findings(inspection_findings(found))
    if output is not None:
        from hardsplit.report.corpus_page import save_inspection

        save_inspection(found, output, corpus.paths())
        say(f"Wrote {output / 'inspect.html'}", error=as_json)


def convert(
    *,
    file: Annotated[Path, Argument(help="A file, a folder or a zip.")],
    out: Annotated[Path, Argument(help="Ends in .spacy, .conll, .iob, .conllu or .jsonl.")],
    reading: ReadFlags,
) -> None:
    """Write a corpus in another format.

    Example: hardsplit convert export.jsonl corpus.spacy
    """
    from hardsplit.formats import write_corpus

    corpus = reading.read(file, purpose="any", keep_originals=True)
    write_corpus(corpus, out, inputs=[file])
    echo(f"Wrote {len(corpus):,} documents to {out}")
