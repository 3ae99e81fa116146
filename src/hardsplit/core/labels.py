"""What the usual label names mean."""

KINDS = {
    "person": ("per", "pers", "person", "persons", "people", "persname"),
    "place": ("loc", "location", "gpe", "gpe_loc", "place", "geo", "city", "placename"),
    "organisation": ("org", "organization", "organisation", "corporation", "company", "orgname"),
}


def kind_of(label: str) -> str | None:
    """Whether a label means "person", "place" or "organisation", if it is a usual one."""
    return next((kind for kind, names in KINDS.items() if label.casefold() in names), None)
