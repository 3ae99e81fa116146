"""Groups of options: what to read, how to read it, what to train, and where."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Argument, Option

from hardsplit.cli.flags import Code, Speedups, pairs

if TYPE_CHECKING:
    from hardsplit.core.corpus import Corpus
    from hardsplit.engine.study import Execution
    from hardsplit.formats import ReadOptions
    from hardsplit.learners.spacy_config import ConfigChoice

_Part = Annotated[list[Path] | None, Option(metavar="FILE", help="A part of the standard split.")]


@dataclass
class ReadFlags:
    """How to read a corpus."""

    lang: Annotated[str, Option(help="A spaCy language code.")] = "en"
    encoding: Annotated[str, Option(help="Of the text files.")] = "utf-8"
    labels: Annotated[str, Option(metavar="A,B|FILE", help="Names of integer tags, from 0.")] = ""
    tag_column: Annotated[int | None, Option(help="The column with the tags, from 1.")] = None
    span_group: Annotated[str | None, Option(help="Read mentions from this span group.")] = None
    overlaps: Annotated[Literal["error", "longest"], Option(help="Where spans overlap.")] = "error"
    disagreement: Annotated[
        Literal["error", "first", "last"], Option(help="For annotations that differ.")
    ] = "error"
    file_per_document: Annotated[
        bool, Option("--file-per-document", help="Each file is one document.")
    ] = False

    def options(self) -> "ReadOptions":
        """These flags as the readers take them."""
        from hardsplit.formats import ReadOptions
        from hardsplit.formats.text import read_lines

        names = self.labels.split(",")
        if len(names) == 1 and Path(self.labels).is_file():
            names = list(read_lines(Path(self.labels), self.encoding))
        labels = tuple(name.strip() for name in names if name.strip())
        return ReadOptions(**{**asdict(self), "labels": labels})

    def read(self, path: Path) -> "Corpus":
        """Read one file or folder."""
        from hardsplit.formats import read_corpus

        return read_corpus(path, self.options())


@dataclass
class InputFlags:
    """A corpus, as files to pool or as its standard split."""

    files: Annotated[
        list[Path] | None, Argument(metavar="FILE...", help="Files or folders to pool.")
    ] = None
    train: _Part = None
    dev: _Part = None
    test: _Part = None

    def paths(self) -> list[Path]:
        """Every file that was named."""
        return [path for paths in vars(self).values() for path in paths or ()]

    def read(self, reading: ReadFlags, *, may_repeat: bool = False) -> "Corpus":
        """Read the corpus. With `may_repeat`, one file can serve as several parts."""
        from hardsplit.formats import read_input

        parts = self.files, self.train, self.dev, self.test
        return read_input(*parts, reading.options(), may_repeat=may_repeat)


@dataclass
class ModelFlags:
    """What to train."""

    config: Annotated[
        list[str] | None,
        Option(
            metavar="NAME|PATH",
            help="cnn (the default), vectors, blog, transformer, crf, lookup or a file.",
        ),
    ] = None
    config_set: Annotated[
        list[str] | None, Option(metavar="KEY=VALUE", help="Override a config value.")
    ] = None
    transformer: Annotated[str, Option(metavar="NAME", help="The transformer config's model.")] = ""
    code: Code = None
    speedups: Speedups = True

    def choice(
        self,
        configs: tuple[str, ...] = ("cnn",),
        code: tuple[Path, ...] = (),
        *,
        speedups: bool = True,
    ) -> "ConfigChoice":
        """What to train. The arguments are a study file's own settings."""
        from hardsplit.learners.spacy_config import ConfigChoice

        overrides: dict[str, Any] = pairs(self.config_set, "--config-set")
        for key, text in overrides.items():
            with suppress(ValueError):
                overrides[key] = json.loads(text)
        entries = ([e] if Path(e).is_file() else e.split(",") for e in self.config or ())
        return ConfigChoice(
            configs=[name for names in entries for name in names if name] or configs,
            overrides=overrides,
            transformer=self.transformer,
            code=[*code, *(self.code or ())],
            speedups=self.speedups and speedups,
        )


@dataclass
class RunFlags:
    """Where to train."""

    jobs: Annotated[
        int, Option(min=0, help="Trials at once; 0 for what cores and memory allow.")
    ] = 0
    gpu: Annotated[
        str, Option(metavar="ID,ID", help="GPUs, with one trial on each; -1 for none.")
    ] = "-1"
    scheduler: Annotated[
        str, Option(metavar="ADDRESS", help="A dask scheduler to send trials to.")
    ] = ""
    dry_run: Annotated[
        bool, Option("--dry-run", help="List cached and pending trials, and stop.")
    ] = False

    def execution(self) -> "Execution":
        """Where the trials run."""
        from hardsplit.engine.study import Execution
        from hardsplit.registry import coerce

        gpus = [gpu for gpu in coerce("--gpu", self.gpu, tuple[int, ...]) if gpu >= 0]
        return Execution(jobs=self.jobs or None, gpus=gpus, scheduler=self.scheduler)
