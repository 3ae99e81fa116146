"""The inputs of a run, read back from its command, for the commands that could follow it."""

import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Self

SWITCHES = frozenset(  # the options that take no value
    "--controls --no-controls --speedups --no-speedups --learning-curve --dry-run "
    "--file-per-document --json --markdown --fail-if-worse".split()
)
READING = (
    "--lang --encoding --labels --tag-column --span-group --overlaps --disagreement "
    "--file-per-document --input-format --spans-key --text-key --scheme --meta-pattern".split()
)
PLACEHOLDERS = {
    "CORPUS": "your labelled corpus",
    "CONFIG": "the config or function that trains your model",
    "MODEL": "your trained model",
    "NEW_MODEL": "the model that you then train",
    "NEW_TEXT": "a file of your own text, without labels",
    "LABELLED": "the selected sentences once you have labelled them",
}
_SHIPPED = {"cnn", "vectors", "blog", "transformer", "crf", "lookup", "spancat"}
_PARTS = "--train", "--dev", "--test"
_PROJECT_VARS = {"--vars.config": "--config", "--vars.target": "--target"}


@dataclass(frozen=True)
class Invocation:
    """A command taken apart. What it does not tell is a word of `PLACEHOLDERS`."""

    verb: str  # empty unless one of hardsplit's verbs named the inputs
    arguments: Sequence[str]
    options: Mapping[str, Sequence[str]]
    is_stress_test: bool

    @classmethod
    def parse(cls, command: str | None, config: str, *, is_stress_test: bool) -> Self:
        """Results from Python have no command. `config` is the learner's name in the results."""
        try:
            words = shlex.split(command or "")
        except ValueError:
            words = []
        arguments, options, rest = list[str](), dict[str, list[str]](), iter(words[2:])
        for word in rest:
            if word == "--":
                arguments += (f"./{own}" if own.startswith("-") else own for own in rest)
            elif word in SWITCHES:
                options[word] = []
            elif word.startswith("--"):
                name, equals, value = word.partition("=")
                own = options.setdefault(_PROJECT_VARS.get(name, name), [])
                own.append(value if equals else next(rest, ""))
            elif word.startswith("-o"):
                options.setdefault("--output", []).append(word[2:] or next(rest, ""))
            else:
                arguments.append(word)
        verb = words[1] if len(words) > 1 else ""
        if verb in ("audit", "stress", "forecast", "improve", "compare"):
            return cls(verb, arguments, options, is_stress_test)
        corpus = options.get("--vars.corpus") or options.get("--corpus", [])
        known = {name: options[name] for name in _PROJECT_VARS.values() if name in options}
        known.setdefault("--config", [config if config in _SHIPPED else "CONFIG"])
        return cls("", corpus, known, is_stress_test)

    def given(self, *names: str) -> list[str]:
        """Those of the options that the run had, as words."""
        words = []
        for name in (name for name in names if name in self.options):
            words += [word for value in self.options[name] for word in (name, value)] or [name]
        return words

    def command(self, verb: str, *words: str, folder: str | None = None) -> str:
        """A command that reads as the run did, and writes into a folder inside the run's own."""
        output = PurePosixPath(self.options.get("--output", ["out"])[-1], folder or "")
        writing = [] if folder is None else ["-o", str(output)]
        return shlex.join(["hardsplit", verb, *words, *self.given(*READING), *writing])

    @property
    def targets(self) -> list[str]:
        """The files of the new text."""
        own = self.arguments if self.verb == "forecast" else self.options.get("--target")
        return list(own or ["NEW_TEXT"])

    @property
    def config(self) -> str:
        """The first learner that the run names."""
        return self.options.get("--config", [""])[0].split(",")[0]

    @property
    def learner(self) -> list[str]:
        """The options that say what to train."""
        named = ["--config", self.config] if self.config else []
        return [*named, *self.given("--config-set", "--transformer", "--code")]

    @property
    def corpus(self) -> list[str]:
        """The labelled data, as `inspect` and `improve` take it."""
        if self.verb == "stress":
            test = self.arguments[1:]
            return (
                [*self.given("--train"), "--test", *test] if "--train" in self.options else [*test]
            )
        if "--train" in self.options:
            # Alone it is a whole corpus, which may mark a split of its own.
            return (
                self.given(*_PARTS) if self.given("--dev", "--test") else [*self.options["--train"]]
            )
        own = self.options.get("--test") if self.verb == "forecast" else self.arguments
        return list(own or ["CORPUS"])

    @property
    def source(self) -> list[str]:
        """The labelled data and the model, as `forecast` and `select` take them."""
        if self.is_stress_test:
            tests = [word for test in self.tests for word in ("--test", test)]
            return ["--model", self.model, *tests, *self.given("--train", "--label-map", "--code")]
        pooled = [word for file in self.corpus for word in ("--train", file)]
        settings = self.given("--set", "--seed", "--label-map") if self.verb == "forecast" else []
        return [*(self.given(*_PARTS) or pooled), *self.learner, *settings]

    @property
    def model(self) -> str:
        """The finished model of a stress test."""
        own = self.arguments if self.verb == "stress" else self.options.get("--model")
        return own[0] if own else "MODEL"

    @property
    def tests(self) -> Sequence[str]:
        """The labelled text of a stress test."""
        own = self.arguments[1:] if self.verb == "stress" else self.options.get("--test")
        return own or ["CORPUS"]
