"""Countries by code or name."""

from collections.abc import Collection
from contextlib import suppress
from difflib import get_close_matches

from hardsplit.core.errors import HardsplitError

_ALIASES = {"UK": "GB", "RUSSIA": "RU", "TURKEY": "TR", "KOREA": "KR"}


def country_code(name: str, known: Collection[str]) -> str:
    """The two-letter code of a country that is among the `known` ones."""
    code = _ALIASES.get(name.upper(), name.upper())
    if code in known:
        return code
    import pycountry

    with suppress(LookupError):
        if (code := pycountry.countries.lookup(name).alpha_2) in known:
            return code
    countries = [country for country in pycountry.countries if country.alpha_2 in known]
    names = {getattr(c, "common_name", c.name): c.alpha_2 for c in countries}
    near = get_close_matches(name.title(), names, cutoff=0.5) if len(name) > 3 else []
    near = near or [each for each, code in names.items() if code[0] == name[:1].upper()]
    raise HardsplitError(
        f"unknown origin '{name}': there are no names for such a country. Near ones: "
        f"{', '.join(f'{names[each]} ({each})' for each in near or names)}. "
        "Or bring your own names with --set lists=LABEL:FILE."
    )
