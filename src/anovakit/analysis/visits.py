"""The groups' differences at each occasion, which the report of a trial gives whatever their p is."""

from ..followups.grid import grid
from ..followups.pairs import posthoc
from ..io.columns import label
from .finding import PairsFollowUp
from .result import Result

_CONTROLS = ("placebo", "control", "ctrl", "sham", "vehicle", "waitlist", "usual care", "대조군", "통제군", "위약")
_MOST_GROUPS = 4
_MOST_OCCASIONS = 12


def differences_at_visits(result: Result) -> PairsFollowUp | None:
    """Of two groups, the control is taken from the other; failing a name for it, the first."""
    plan = result.plan
    levels = result.outline.levels
    groups = [name for name in plan.foreground if name not in plan.within]
    if len(plan.within) != 1 or len(groups) != 1 or {*groups, *plan.within} not in map(set, plan.terms):
        return None
    arms = levels[groups[0]]
    if len(arms) > _MOST_GROUPS or len(levels[plan.within[0]]) > _MOST_OCCASIONS:
        return None
    control = min(arms, key=lambda arm: label(arm).casefold() not in _CONTROLS) if len(arms) == 2 else None
    where = grid(result.model.design, groups, plan.within)
    return PairsFollowUp(posthoc(result.model, result.method, where, control=control))
