"""Errors that the user can mend. Their messages give the place, the cause and the remedy."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches


class HardsplitError(ValueError):
    """Bad input or a bad option.

    :param message: The cause and the remedy.
    :param where: The file and line, to put before the message.
    """

    def __init__(self, message: str, *, where: str = "") -> None:
        super().__init__(f"{where}: {message}" if where else message)


class UnsuitableCorpusError(HardsplitError):
    """The request is sound, but this corpus lacks what the split or perturbation needs."""


@contextmanager
def located(where: str) -> Iterator[None]:
    """Say where the errors of this block arose."""
    try:
        yield
    except HardsplitError as error:
        raise type(error)(str(error), where=where) from None


def unknown_name(kind: str, name: str, known: Iterable[str], *, where: str = "") -> HardsplitError:
    """The error for a misspelt name, with the nearest known ones."""
    spellings = {choice.casefold(): choice for choice in sorted(known)}
    near = [spellings[match] for match in get_close_matches(name.casefold(), spellings)]
    message = f"unknown {kind} '{name}'."
    if near:
        message += f" Did you mean {' or '.join(map(repr, near))}?"
    if len(spellings) <= 20:
        message += f" Known: {', '.join(spellings.values()) or 'none'}."
    return HardsplitError(message, where=where)
