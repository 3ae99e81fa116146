"""Checks that make a command fail when a score is too low or a drop too large."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

from typer import Option

from hardsplit.core.errors import HardsplitError, unknown_name

if TYPE_CHECKING:
    from hardsplit.engine.plan import Plan
    from hardsplit.engine.results import Forecast, Row


@dataclass
class GateFlags:
    """What the results must meet, and which rows that covers."""

    fail_under: Annotated[
        float | None,
        Option(min=0, max=1, metavar="F", help="Exit with 3 if an F is lower (0 to 1)."),
    ] = None
    max_drop: Annotated[
        float | None,
        Option(min=0, max=1, metavar="D", help="Exit with 3 if a drop is larger (0 to 1)."),
    ] = None
    gate_on: Annotated[
        str,
        Option(
            metavar="A,B",
            help="The conditions that these two cover, or splits or perturbations; by default all.",
        ),
    ] = ""

    def check_plan(self, plan: "Plan") -> None:
        """Refuse, before anything trains, a gate that could not be checked."""
        controlled = {cell.condition for cell in plan.cells if cell.controls}
        self._covered({cell.condition: cell.kind for cell in plan.cells}, controlled)

    def breaches(self, rows: Sequence["Row"]) -> list[str]:
        """A sentence for each covered row that fails."""
        controlled = {row.condition for row in rows if row.versus_control or row.missing}
        covered = self._covered({row.condition: row.kind for row in rows}, controlled)
        found = []
        for row in (row for row in rows if row.condition in covered):
            name = f"{row.dataset}, {row.config}, {row.condition}"
            scores, drop = row.scores, row.versus_control
            if scores and self.fail_under is not None and scores.f < self.fail_under:
                found.append(f"{name}: F is {scores.f:.3f}, under {self.fail_under:g}.")
            if row.forecast and self.fail_under is not None:
                found += (f"{name}: {each}." for each in _alarms(row.forecast, self.fail_under))
            if drop and self.max_drop is not None and drop.drop > self.max_drop:
                found.append(f"{name}: the drop is {drop.drop:.3f}, over {self.max_drop:g}.")
        return found

    def _covered(self, kinds: Mapping[str, str], controlled: Collection[str]) -> list[str]:
        choices = {name: [name] for name in kinds}
        for word, own in (("splits", ("split", "untouched")), ("perturbations", ("perturbation",))):
            if members := [name for name, kind in kinds.items() if kind in own]:
                choices.setdefault(word, members)
        chosen = [name.strip() for name in self.gate_on.split(",") if name.strip()]
        if chosen and self.fail_under is None and self.max_drop is None:
            raise HardsplitError("--gate-on checks nothing alone. Add --fail-under or --max-drop.")
        for name in chosen:
            if name not in choices:
                raise unknown_name("condition for --gate-on", name, choices)
        covered = [each for name in chosen for each in choices[name]] or list(kinds)
        unmeasured = [name for name in covered if name not in controlled or name == "forecast"]
        # The untouched text of a stress test is what the other rows drop from; a forecast has none.
        if self.max_drop is not None and any(
            kinds[name] not in ("untouched", "forecast") or unmeasured == covered
            for name in unmeasured
        ):
            raise HardsplitError(
                f"--max-drop cannot be checked, as no drop is measured for {', '.join(unmeasured)}."
                " Splits need controls for that. Or choose other rows with --gate-on."
            )
        return covered


def _alarms(forecast: "Forecast", limit: float) -> list[str]:
    """A monitor must not pass text that it cannot judge, or hide this month behind earlier ones."""
    if forecast.overall is None:
        return ["the score cannot be forecast"]
    latest = [(period, own) for period, own in forecast.periods.items() if own][-1:]
    return [
        f"F is {own.f:.3f} in {period}, under {limit:g}" for period, own in latest if own.f < limit
    ]
