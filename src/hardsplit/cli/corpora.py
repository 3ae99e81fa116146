"""`inspect` and `convert`."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, echo

from hardsplit.cli.flags import Json
from hardsplit.cli.input_flags import InputFlags, ReadFlags


def inspect(*, corpus: InputFlags, as_json: Json = False, reading: ReadFlags) -> None:
    """Count what a corpus holds, and what leaks from train into test.

    Example: hardsplit inspect --train train.conll --test test.conll
    """
    from hardsplit.cli.terminal import show_tables
    from hardsplit.diagnostics.inspection import inspect_corpus
    from hardsplit.report.corpus_tables import inspection_tables

    found = inspect_corpus(corpus.read(reading, may_repeat=True))
    if as_json:
        echo(json.dumps(found, indent=2))
    else:
        show_tables(inspection_tables(found))


def convert(
    *,
    file: Annotated[Path, Argument(help="A file or a folder.")],
    out: Annotated[Path, Argument(help="Ends in .spacy, .conll, .conllu or .jsonl.")],
    reading: ReadFlags,
) -> None:
    """Write a corpus in another format.

    Example: hardsplit convert export.jsonl corpus.spacy
    """
    from hardsplit.formats import write_corpus

    corpus = reading.read(file)
    write_corpus(corpus, out, inputs=[file])
    echo(f"Wrote {len(corpus):,} documents to {out}")
