"""Dates in the usual spellings. Day and month are never guessed."""

import re
import warnings
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Literal, get_args

from dateutil import parser

from hardsplit.core.errors import UnsuitableCorpusError

DateOrder = Literal["dmy", "mdy", "ymd"]

_NUMERIC = re.compile(r"(\d{1,2})([./ -]) ?(\d{1,2})\2 ?(\d{4}|\d{2})(?!\d)(.*)")
_EPOCHS = {  # by number of digits: a spreadsheet's days, Unix seconds and milliseconds
    5: (datetime(1899, 12, 30), "days"),
    9: (datetime(1970, 1, 1), "seconds"),
    10: (datetime(1970, 1, 1), "seconds"),
    13: (datetime(1970, 1, 1), "milliseconds"),
}


def parse_dates(places: Mapping[str, str], order: DateOrder | None) -> dict[str, datetime]:
    """Parse each text, given with its place. One order of day and month must fit them all."""
    numeric = {text: match for text in places if (match := _NUMERIC.fullmatch(text))}
    moments = {text: _parse(text) for text in places if text not in numeric}
    has_dashes = any(match[2] == "-" for match in numeric.values())  # 24-03-31 may be year first
    readings = [
        {text: _parse(_as_iso(match, each)) for text, match in numeric.items()}
        for each in ([order] if order else get_args(DateOrder)[: 2 + has_dashes])
    ]
    fitting = [reading for reading in readings if all(reading.values())]
    moments |= (fitting or readings)[0]
    for text, moment in moments.items():
        if moment is None:
            raise UnsuitableCorpusError(
                f"{text!r} is not a date, or has day and month in another order than the rest. "
                "Write it as 2024-03-31.",
                where=places[text],
            )
    for text in numeric:
        if len({reading[text] for reading in fitting}) > 1:
            raise UnsuitableCorpusError(
                f"day and month are ambiguous in {text!r}, and no other date settles it. "
                "Add --set order=dmy or --set order=mdy, or write dates as 2024-03-31.",
                where=places[text],
            )
    return {text: moment for text, moment in moments.items() if moment}


def _as_iso(match: re.Match[str], order: str) -> str:
    parts = dict(zip(order, match.group(1, 3, 4), strict=True))
    year = int(parts["y"])
    if len(parts["y"]) <= 2:
        year += 2000 if year < 69 else 1900
    if len(parts["d"]) > 2 or len(parts["y"]) == 1 or int(parts["m"]) > 12:
        return ""
    return f"{year:04}-{parts['m']:0>2}-{parts['d']:0>2}{match[5]}"


def _parse(text: str) -> datetime | None:
    with suppress(ValueError, OverflowError):
        moment = _parse_or_raise(text)
        return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment
    return None


def _parse_or_raise(text: str) -> datetime:
    whole = text.partition(".")[0]
    if text.replace(".", "", 1).isdecimal() and len(whole) in _EPOCHS:
        epoch, unit = _EPOCHS[len(whole)]
        return epoch + timedelta(**{unit: float(text)})
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    with warnings.catch_warnings(action="ignore"):  # of time zone names that it does not know
        moment, other = (parser.parse(text, default=datetime(y, 1, 1)) for y in (2000, 2004))
    if moment != other:
        raise ValueError("there is no year")
    return moment
