"""A split as the user asks for it: a method, and the options that all methods share."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

from hardsplit.core.errors import HardsplitError
from hardsplit.core.groups import Grouping
from hardsplit.registry import Method, coerce, splitter

DEFAULT_TEST_SIZE = 0.2


@dataclass(frozen=True)
class SplitSpec:
    """A splitter with its options. `split_spec` makes one from a name and loose options."""

    method: Method
    test_size: float | None = None  # a share of the corpus; None for the method's own default
    dev_size: float = 0.1  # a share of the corpus
    dev_tail: float | None = None  # instead, dev is this last share of what is not test
    by: tuple[str, ...] = ()  # metadata fields whose groups stay whole
    near_duplicates: bool | None = None  # True: all similar texts; False: exact copies only
    auto_groups: bool = True  # find copies, and the documents that sentences came from
    keep_parts: bool = False  # in `standard`, groups that `by` names do not move
    tune: bool = False
    pipeline: str | None = None  # annotates a corpus that lacks lemmas or features

    @property
    def size(self) -> float:
        """The test share to aim for."""
        if self.test_size is None and self.method.takes("size"):
            return float(self.method.default("size", DEFAULT_TEST_SIZE))
        return self.test_size or DEFAULT_TEST_SIZE

    @property
    def grouping(self) -> Grouping:
        """The rules that form this split's groups, and those of its control."""
        fields = tuple(name for name in self.by if name.replace("_", "-") != "near-duplicates")
        near_duplicates = True if fields != self.by else self.near_duplicates
        return Grouping(fields, near_duplicates, self.auto_groups)

    @property
    def is_given(self) -> bool:
        """Whether this is the corpus's own partition, which moves only if the user says so."""
        is_regrouped = (self.by or self.near_duplicates) and not self.keep_parts
        return self.method.name == "standard" and not is_regrouped

    def arguments(self) -> dict[str, Any]:
        """Everything that `split_spec` needs to make this again."""
        shared = ((field, getattr(self, field.name)) for field in fields(self)[1:])
        given = {field.name: value for field, value in shared if value != field.default}
        sizes = {"test_size": self.size} if self.method.takes("size") else {}
        return {**self.method.options, **given, **sizes, "dev_size": self.dev_size}


SHARED_OPTIONS = {field.name: field.type for field in fields(SplitSpec)[1:]}
GROUPING_OPTIONS = ("by", "near_duplicates")


def split_spec(name: str, options: Mapping[str, Any]) -> SplitSpec:
    """Check a method's name and options."""
    given = {key.replace("-", "_"): value for key, value in options.items() if value is not None}
    shared = {k: coerce(k, given.pop(k), kind) for k, kind in SHARED_OPTIONS.items() if k in given}
    spec = SplitSpec(splitter.configure(name, given, shared=SHARED_OPTIONS), **shared)
    for key in ("test_size", "dev_size", "dev_tail"):
        if key in shared and not 0 < shared[key] < 1:
            raise HardsplitError(
                f"{key.replace('_', ' ')} {shared[key]:g} would leave a set empty. "
                "Give a share above 0 and below 1, such as 0.2."
            )
    if spec.method.takes("size") and spec.dev_tail is None and spec.size + spec.dev_size >= 1:
        raise HardsplitError(
            f"test size {spec.size:g} and dev size {spec.dev_size:g} leave the train set empty. "
            "They must add up to less than 1."
        )
    return spec
