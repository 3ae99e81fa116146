"""`score`, `inspect` and `convert`."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, echo

from hardsplit.cli.flag_groups import InputFlags, ReadFlags
from hardsplit.cli.flags import Json, Known


def score(
    *,
    gold: Annotated[Path, Argument()],
    predicted: Annotated[Path, Argument()],
    train: Known = None,
    as_json: Json = False,
    reading: ReadFlags,
) -> None:
    """Score a file of predictions against the gold file.

    Example: hardsplit score test.conll predicted.conll --train train.conll
    """
    from hardsplit.cli.terminal import show_tables
    from hardsplit.diagnostics.scorecard import score_corpus
    from hardsplit.report.corpus_tables import score_tables

    known = reading.read(train) if train else None
    found = score_corpus(reading.read(gold), reading.read(predicted), known)
    if as_json:
        echo(json.dumps(found, indent=2))
    else:
        show_tables(score_tables(found))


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
