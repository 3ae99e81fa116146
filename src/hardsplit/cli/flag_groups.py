"""Groups of options that say what to train, and where."""

import json
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from hardsplit.cli.flags import Code, Speedups, pairs

if TYPE_CHECKING:
    from hardsplit.engine.study import Execution
    from hardsplit.learners.spacy_config import ConfigChoice


@dataclass
class ModelFlags:
    """What to train."""

    config: Annotated[
        list[str] | None,
        Option(
            metavar="NAME|PATH",
            help="cnn (the default), vectors, blog, transformer, crf, lookup, spancat, "
            "a config file or file.py:function.",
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
