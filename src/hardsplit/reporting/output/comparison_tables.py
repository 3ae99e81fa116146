"""Tables that compare origins, configs, and splits as estimates of a score elsewhere."""

from collections.abc import Iterator, Sequence

from hardsplit.reporting.output.score_tables import drop_cells
from hardsplit.reporting.output.table import Marked, Table
from hardsplit.reporting.output.wording import MISSING, Row, by_model, interval, listed, points


def origin_tables(rows: Sequence[Row]) -> Iterator[Table]:
    for title, group in by_model(row for row in rows if "origins" in row).items():
        for row in group:
            home, labels = row["details"]["home"], listed(row["details"]["changed_labels"])
            body = [
                [
                    origin["origin"],
                    scope,
                    points(scores["f"]),
                    _drop(scores),
                    _drop(scores.get("versus_home")),
                ]
                for scope in (labels, "all")
                for origin in row["origins"]
                for scores in [origin["switched"] if scope is labels else origin]
            ]
            header = ["Origin", "Labels", "F", "Drop from untouched", f"Drop from {home} names"]
            note = f"Any new name costs something, so origins are also compared with {home}."
            yield Table(f"Origins of {row['condition']}: {title}", header, body, note, 2)


def config_tables(comparisons: Sequence[Row]) -> Iterator[Table]:
    for pair in comparisons:
        first, second = pair["configs"]
        body = [
            [
                each["condition"],
                points(each["difference"], signed=True),
                interval(each["low"], each["high"]),
                Marked(each["better"]) if each["better"] else "unclear",
            ]
            for each in pair["conditions"]
        ]
        note = "The ranking " + ("holds across" if pair["ranking_holds"] else "changes between")
        note += " the conditions."
        if not any(each["better"] for each in pair["conditions"]):
            note = "No condition tells them apart."
        if count := pair["random_splits"]:
            wins, losses = pair["wins"]
            note += f" Of {count} random splits, {first} wins {wins} and {second} {losses}."
        header = ["Condition", "Difference in F", "95% interval", "Better"]
        yield Table(f"{first} minus {second}: {pair['dataset']}", header, body, note)


def external_tables(rows: Sequence[Row]) -> Iterator[Table]:
    for title, group in by_model(row for row in rows if "external" in row).items():
        for name in dict.fromkeys(name for row in group for name in row["external"]):
            found = [(r["condition"], r["external"][name]) for r in group if name in r["external"]]
            body = [
                [condition, points(e["estimate"]), points(e["f"]), points(e["error"], signed=True)]
                for condition, e in sorted(found, key=lambda item: abs(item[1]["error"]))
            ]
            header = ["Split", "F on its test set", "F on the sample", "Too high by"]
            yield Table(f"Estimates of {name}: {title}", header, body, "The closest comes first.")


def _drop(scores: Row | None) -> str:
    if scores is None:
        return MISSING
    _, drop, bounds, verdict = drop_cells(scores)
    return type(verdict)(f"{drop} ({bounds}), {verdict}")
