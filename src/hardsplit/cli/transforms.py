"""`split` and `perturb`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from hardsplit.cli.flags import Code, Known, Output, Seed, Settings, pairs
from hardsplit.cli.input_flags import InputFlags, ReadFlags
from hardsplit.core.errors import HardsplitError


def split(
    *,
    corpus: InputFlags,
    output: Output,
    method: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="standard, random, kfold, bootstrap, wasserstein, length, rare-words, morph, "
            "lemma, group, date, entity-disjoint, divergence, or your own.",
        ),
    ] = None,
    settings: Settings = None,
    test_size: Annotated[
        float | None, Option(help="A share; 0.2, or 0.1 for length and morph.")
    ] = None,
    dev_size: Annotated[float | None, Option(help="A share of the whole corpus; 0.1.")] = None,
    seed: Seed = 0,
    apply: Annotated[
        Path | None, Option(metavar="FILE", help="Repeat the split in this split.json.")
    ] = None,
    suffix: Annotated[
        Literal["spacy", "conll", "conllu", "iob", "tsv", "json", "jsonl"],
        Option("--format", help="Of the parts. The input's own format gives its records back."),
    ] = "spacy",
    code: Code = None,
    reading: ReadFlags,
) -> None:
    """Write train, dev and test files, and a split.json that can repeat them.

    Example: hardsplit split corpus.conll --method entity-disjoint -o parts
    """
    from hardsplit.cli.terminal import say
    from hardsplit.formats.split_files import write_splits
    from hardsplit.registry import import_code
    from hardsplit.splitters import split_corpus, split_spec
    from hardsplit.splitters.description import split_notes
    from hardsplit.store.manifest import read_manifest

    sizes = {"test_size": test_size, "dev_size": dev_size}
    options = pairs(settings, "--set") | {key: v for key, v in sizes.items() if v is not None}
    if apply and (method or options):
        raise HardsplitError("--apply repeats a split as it was. Leave out the method and options.")
    if not (apply or method or corpus.test):
        raise HardsplitError("say how to split, such as --method random. --help lists the methods.")
    import_code(code or ())
    spec = split_spec(method or "standard", options)
    documents = corpus.read(reading, keep_originals=True)
    splits = [read_manifest(apply, documents)] if apply else split_corpus(documents, spec, seed)
    write_splits(documents, splits, output, suffix, corpus.paths())
    for each in splits:
        counts = ", ".join(f"{part} {len(indices):,}" for part, indices in each.indices.items())
        say(f"{each.method}{'' if each.fold is None else f' fold {each.fold}'}: {counts} documents")
    for note in split_notes(splits, splits[0].method):
        say(note, error=True)
    for key in ("threshold", "values", "test_from", "seen_share"):
        if (value := splits[0].details.get(key)) is not None:
            say(f"{key}: {round(value, 3) if isinstance(value, float) else str(value)[:300]}")
    say(f"Wrote {output}")


def perturb(
    *,
    file: Annotated[Path, Argument()],
    output: Annotated[
        Path, Option("--output", "-o", metavar="OUT", help="The extension picks the format.")
    ],
    method: Annotated[
        str,
        Option(
            metavar="NAME",
            help="entity-switch, unseen-swap, lowercase, uppercase, typos, or your own.",
        ),
    ],
    settings: Settings = None,
    seed: Seed = 0,
    train: Known = None,
    code: Code = None,
    reading: ReadFlags,
) -> None:
    """Write a rewritten copy of a test set.

    Example: hardsplit perturb test.conll --method entity-switch --set origin=VN -o vn.spacy
    """
    from hardsplit.cli.terminal import say
    from hardsplit.formats import write_corpus
    from hardsplit.formats.originals import with_annotations
    from hardsplit.perturbations import perturb_corpus, perturbation_method
    from hardsplit.registry import import_code

    import_code(code or ())
    chosen = perturbation_method(method, pairs(settings, "--set"))
    corpus = with_annotations(reading.read(file, purpose="any", keep_originals=True))
    known = reading.read(train, purpose="gold") if train else None
    done = perturb_corpus(corpus, chosen, seed, train=known)
    rewritten = replace(done.corpus, as_read=corpus.as_read)  # to say what is not written
    write_corpus(rewritten, output, inputs=[file, *([train] if train else [])])
    say(
        f"Changed {done.changed_mentions.total():,} mentions, and {done.changed_documents:,} of "
        f"{len(corpus):,} documents. Wrote {output}"
    )
