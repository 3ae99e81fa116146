"""What the usual label names mean."""

KINDS = {
    "person": ("per", "pers", "person", "persons", "people", "persname"),
    "place": ("loc", "location", "gpe", "gpe_loc", "place", "geo", "city", "placename"),
    "organisation": ("org", "organization", "organisation", "corporation", "company", "orgname"),
}


def kind_of(label: str) -> str | None:
    return next((kind for kind, names in KINDS.items() if label.casefold() in names), None)
