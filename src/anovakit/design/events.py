"""Outcomes that are events or counts: which value is the event, and what each count is out of."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ..aliases import Array, Label
from ..errors import AnovakitError
from ..io.columns import as_codes, holds_numbers, label
from ..io.spelling import looks_like_number
from ..message import Level, Message, statement
from ..options import Options
from .study import Bound, Plan

_GLANCE = 50  # values, among which a third kind settles that it is a measurement
_ROUNDING = 1e-12  # 0.1 + 0.2 and 0.3 are one value
_FEWEST_ROWS = 10  # two numbers other than 0 and 1 in fewer rows are more likely measurements that tie
_EVENTS = ("yes", "y", "true", "success", "correct", "positive", "present", "cured", "converted", "예", "성공")
_NON_EVENTS = ("no", "n", "false", "failure", "fail", "incorrect", "negative", "absent", "none", "아니오", "실패")


def event_among(levels: tuple[Label, ...]) -> int:
    """The position of the label that says yes; failing that the second, as in R."""
    first, second = (label(level).casefold() for level in levels)
    return 0 if first in _EVENTS or second in _NON_EVENTS or second.startswith(("not ", "no ")) else 1


def labelled_event(column: pd.Series, name: str) -> tuple[Array, Label] | None:
    """1 for the event, 0 for the other label and NaN for a gap, and the event; None unless there are two labels."""
    if holds_numbers(column) or column.dtype.kind not in "OUb":
        return None
    glance = column.iloc[:_GLANCE].dropna().astype(str).str.strip().unique()
    if len(glance) > 3 or any(map(looks_like_number, glance)) or column.nunique() > _GLANCE:  # a blank may be a third
        return None
    codes, levels = as_codes(column, name)
    if len(levels) != 2 or any(map(looks_like_number, levels)):
        return None
    event = event_among(levels)
    return np.where(codes < 0, np.nan, codes == event), levels[event]


def two_values(y: Array) -> tuple[float, float] | None:
    if len(np.unique(y[:_GLANCE])) > 2:
        return None
    low, high = y.min(), y.max()
    are_distinct = high - low > _ROUNDING * abs(high)
    is_binary = are_distinct and np.count_nonzero(y == low) + np.count_nonzero(y == high) == len(y)
    return (float(low), float(high)) if is_binary else None


def family_of(plan: Plan, options: Options, values: tuple[float, float] | None, rows: int) -> str:
    """`values` are the outcome's, where it has just two."""
    implied = "binomial" if plan.trials else "poisson" if plan.exposure else None
    asked = implied if options.family == "auto" else options.family
    if implied and (asked != implied or (plan.trials and plan.exposure)):
        raise AnovakitError('`trials=` goes with family="binomial" and `exposure=` with "poisson". Remove one.')
    is_dependent = bool(plan.subject or plan.formula.random)
    if asked in ("binomial", "poisson"):
        if is_dependent:
            raise AnovakitError(
                f'family="{asked}" needs independent rows. With `subject=` or random terms the model is linear: leave '
                "`family=`, `trials=` and `exposure=` out, and analyse proportions or rates."
            )
        return asked
    is_plain = plan.formula.outcome is None or plan.formula.outcome.is_column
    is_binary = values is not None and is_plain and (values == (0, 1) or rows >= _FEWEST_ROWS)
    is_open = asked is None and options.method is None and not is_dependent
    return "binomial" if is_binary and is_open else "gaussian"


def as_events(plan: Plan, family: str, values: tuple[float, float] | None) -> Plan:
    if values is None or family == "poisson" or plan.trials or (family == "gaussian" and values != (0, 1)):
        return replace(plan, family=family, event=None)
    return replace(plan, family=family, event=values[1] if plan.event is None else plan.event)


def about_event(plan: Plan) -> Message:
    return statement("event", outcome=plan.outcome, event=Level(plan.outcome, plan.event))


def with_family(bound: Bound, options: Options) -> Bound:
    """In a generalised model the outcome becomes each row's proportion or rate."""
    y = bound.rows.y.ravel()
    if not len(y):
        return bound
    values = two_values(y)
    family = family_of(bound.plan, options, values, len(y))
    plan = as_events(bound.plan, family, values)
    notes = bound.notes if plan.event is None else (*bound.notes, about_event(plan))
    if family == "gaussian":
        return replace(bound, plan=plan, notes=notes)
    if plan.trials or family == "poisson":
        _refuse_impossible(bound, y)
        y = y if bound.rows.sizes is None else y / bound.rows.sizes
    elif values:
        y = y if values == (0, 1) else (y == values[1]).astype(float)
    elif np.ptp(y) > 0:
        raise AnovakitError(
            f"`{plan.outcome}` has more than two values. For counts of successes, name the column of `trials=`."
        )
    if not y.any() or (family == "binomial" and y.min() == y.max() and (y.min() == 1 or not plan.trials)):
        kind = "only events" if y.any() else "no events"
        raise AnovakitError(f"`{plan.outcome}` has {kind}, so there is nothing to compare. Check the column.")
    return Bound(plan, bound.levels, replace(bound.rows, y=y[None, :, None]), notes)


def _refuse_impossible(bound: Bound, counts: Array) -> None:
    plan = bound.plan
    sizes = bound.rows.sizes
    faults = [
        ((counts < 0) | (counts != counts.round()), f"`{plan.outcome}` must be a count, a whole number of 0 or more")
    ]
    if sizes is not None:
        faults.append((sizes <= 0, f"`{plan.trials or plan.exposure}` must be over 0"))
    if sizes is not None and plan.trials:
        faults.append((sizes != sizes.round(), f"`{plan.trials}` must be a whole number"))
        faults.append(
            (counts > sizes, f"`{plan.outcome}` cannot have more successes than the trials in `{plan.trials}`")
        )
    for is_faulty, rule in faults:
        if is_faulty.any():
            row = is_faulty.argmax()
            shown = f"{counts[row]:g}" if sizes is None else f"{counts[row]:g} in {sizes[row]:g}"
            raise AnovakitError(f"{rule}, but row {bound.rows.labels[row]} has {shown}. Correct or remove it.")
