"""Groups of options that say what to read, and how."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

if TYPE_CHECKING:
    from hardsplit.core.corpus import Corpus
    from hardsplit.formats import ReadOptions
    from hardsplit.formats.reading import Purpose

_Part = Annotated[list[Path] | None, Option(metavar="FILE", help="A part of the standard split.")]


@dataclass
class ReadFlags:
    """How to read a corpus."""

    lang: Annotated[str, Option(help="A language code, such as de or sw.")] = "en"
    encoding: Annotated[str, Option(help="Of the text files.")] = "utf-8"
    labels: Annotated[str, Option(metavar="A,B|FILE", help="Names of integer tags, from 0.")] = ""
    tag_column: Annotated[int | None, Option(help="The column with the tags, from 1.")] = None
    span_group: Annotated[str | None, Option(help="Read mentions from this span group.")] = None
    overlaps: Annotated[
        Literal["keep", "longest", "error"], Option(help="Where mentions overlap.")
    ] = "keep"
    disagreement: Annotated[
        Literal["error", "first", "last"], Option(help="For annotations that differ.")
    ] = "error"
    file_per_document: Annotated[
        bool, Option("--file-per-document", help="Each file is one document.")
    ] = False
    input_format: Annotated[
        str | None,
        Option(metavar="NAME", help="Such as prodigy or brat, if its marks do not tell."),
    ] = None
    spans_key: Annotated[
        str | None, Option(metavar="KEY", help="The key or layer with the gold spans or tags.")
    ] = None
    text_key: Annotated[str | None, Option(metavar="KEY", help="The key with the text.")] = None
    scheme: Annotated[
        str | None, Option(metavar="NAME", help="Read tags strictly: iob2, ioe2, iobes or bilou.")
    ] = None
    meta_pattern: Annotated[
        str | None,
        Option(metavar="REGEX", help="Fields from an id or a path, as in (?P<genre>[a-z]+)/."),
    ] = None

    def options(self) -> "ReadOptions":
        """These flags as the readers take them."""
        from hardsplit.formats import ReadOptions
        from hardsplit.formats.text import read_lines

        names = self.labels.split(",")
        if len(names) == 1 and Path(self.labels).is_file():
            names = list(read_lines(Path(self.labels), self.encoding))
        labels = tuple(name.strip() for name in names if name.strip())
        return ReadOptions(**{**asdict(self), "labels": labels})

    def read(
        self, path: Path, *, purpose: "Purpose" = "labelled", keep_originals: bool = False
    ) -> "Corpus":
        """Read one file, folder or zip."""
        from hardsplit.formats import read_corpus

        return read_corpus(path, self.options(), purpose=purpose, keep_originals=keep_originals)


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

    def read(
        self,
        reading: ReadFlags,
        *,
        may_repeat: bool = False,
        purpose: "Purpose" = "gold",
        keep_originals: bool = False,
    ) -> "Corpus":
        """Read the corpus. With `may_repeat`, one file can serve as several parts."""
        from hardsplit.formats import read_input

        parts = self.files, self.train, self.dev, self.test
        return read_input(
            *parts,
            reading.options(),
            may_repeat=may_repeat,
            purpose=purpose,
            keep_originals=keep_originals,
        )
