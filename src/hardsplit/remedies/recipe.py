"""Which remedies suit a config, and the config with them in it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from spacy.util import dot_to_object, load_config_from_str, set_dot_to_object

from hardsplit.remedies import SECOND_OPINION

GAINS_FILE = Path(__file__).with_name("gains.json")  # `scripts/benchmark_remedies.py` writes it
_COMPONENT = "second_opinion"


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """The remedies to apply, with the `.spacy` files that they read."""

    second_opinion: bool
    labelled: Path | None = None
    target: Path | None = None

    def names(self) -> list[str]:
        """The registered names of its remedies."""
        reader = ["hardsplit.labelled_target.v1"] * bool(self.labelled)
        return reader + [SECOND_OPINION] * self.second_opinion

    def applied(self, text: str) -> str:
        """A filled config with the remedies."""
        config = load_config_from_str(text)
        if self.labelled:
            config["paths"]["labelled"] = str(self.labelled)
            section = config["training"]["train_corpus"]
            reader = {
                "@readers": self.names()[0],
                "labelled": "${paths.labelled}",
                "source": dot_to_object(config, section),
            }
            set_dot_to_object(config, section, reader)
        if self.second_opinion:
            config["nlp"]["pipeline"].append(_COMPONENT)
            config["components"][_COMPONENT] = {"factory": SECOND_OPINION}
        if self.target:
            config["paths"]["target"] = str(self.target)
            config["initialize"]["components"][_COMPONENT] = {"target": "${paths.target}"}
        return str(config.to_str(interpolate=False))


def why_no_second_opinion(config: Mapping[str, Any]) -> str:
    """Empty if the config is of the kind that the second opinion was measured to help."""
    keys = {*_keys(config["components"])}
    if config["initialize"]["vectors"] or {"source", "transformer"} & keys:
        return "its pretrained model knows names that the quick tagger would vote down"
    if "spans_key" in keys:
        return "its mentions can overlap"
    return "it has one already" if SECOND_OPINION in keys else ""


def _keys(section: Mapping[str, Any]) -> Iterator[str]:
    """Every key below a section, and every factory that it names."""
    for key, value in section.items():
        yield value if key == "factory" else key
        if isinstance(value, Mapping):
            yield from _keys(value)
