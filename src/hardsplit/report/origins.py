"""Which countries' names hurt. The sentence, the table and the plot share one baseline."""

from collections.abc import Iterator, Sequence

from hardsplit.engine.results import Drop, Row
from hardsplit.report.score_tables import by_model
from hardsplit.report.table import MISSING, Marked, Table, interval, listed, points

_WITH_ARTICLE = ("United ", "Netherlands", "Philippines", "Russian ", "Maldives")


def country_name(code: str) -> str:
    """Such as Vietnam for VN. A code that names no country stays as it is."""
    import pycountry

    country = pycountry.countries.get(alpha_2=code)
    return str(getattr(country, "common_name", country.name)) if country else code


def drops_from_home(row: Row) -> dict[str, Drop]:
    """By country: the drop on the switched labels, from the names of the corpus's own country."""
    origins = row.origins or ()
    return {country_name(o.origin): drop for o in origins if (drop := o.switched.versus_home)}


def origin_sentences(row: Row) -> Iterator[str]:
    """Every country whose names score clearly lower or higher than the corpus's own."""
    if not (drops := sorted(drops_from_home(row).items(), key=lambda pair: -abs(pair[1].drop))):
        return
    home, labels = _place(country_name(row.details["home"])), listed(row.details["changed_labels"])
    clauses = []
    for verdict, direction in (("harder", "lower"), ("easier", "higher")):
        if names := [
            f"{_place(n)} ({points(abs(d.drop))})" for n, d in drops if d.verdict == verdict
        ]:
            clauses.append(f"clearly {direction} with names from {listed(names)}")
    unclear = listed([_place(name) for name, drop in drops if drop.verdict == "unclear"])
    opening = f"Against new names from {home}, F on {labels} is"
    if not clauses:
        yield f"{opening} not clearly different with names from {unclear}."
        return
    yield f"{opening} {', and '.join(clauses)}."
    if unclear:
        yield f"The difference is unclear for {unclear}."


def origin_tables(rows: Sequence[Row]) -> Iterator[Table]:
    """For each entity switch: the score with each country's names, the lowest first."""
    for title, group in by_model(row for row in rows if row.origins).items():
        for row in group:
            home, labels = country_name(row.details["home"]), listed(row.details["changed_labels"])
            origins = sorted(row.origins or (), key=lambda origin: origin.switched.f)
            body = [
                [
                    country_name(origin.origin),
                    points(origin.f),
                    points(origin.switched.f),
                    *_drop_cells(origin.switched.versus_home),
                ]
                for origin in origins
            ]
            yield Table(
                f"Origins of {row.condition}: {title}",
                [
                    "Names from",
                    "F on all labels",
                    f"F on {labels}",
                    "Drop",
                    "95% interval",
                    "Verdict",
                ],
                body,
                f"With the original names, F on {labels} is "
                f"{points(origins[0].switched.versus_untouched.control_f)}. Any new name can cost "
                f"something, so each drop on {labels} is measured from new names of the corpus's "
                f"own country, {_place(home)}. Verdicts allow for the number of countries.",
            )


def _place(name: str) -> str:
    return f"the {name}" if name.startswith(_WITH_ARTICLE) else name


def _drop_cells(drop: Drop | None) -> list[str]:
    if drop is None:
        return [MISSING, MISSING, "baseline"]
    verdict = Marked(drop.verdict) if drop.verdict == "harder" else drop.verdict
    return [points(drop.drop), interval(drop.drop_low, drop.drop_high), verdict]
