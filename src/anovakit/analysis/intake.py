"""From a caller's arguments and data of any kind to a `Result`."""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import pandas as pd

from ..aliases import Data, Label, Names
from ..design.bind import Roles, bind, columns_of, names_of, respell, with_ordered_as_factors
from ..design.events import about_event, as_events, family_of
from ..design.study import Plan
from ..design.wide import lengthen, stack_groups
from ..errors import AnovakitError, one_of
from ..formula.terms import Formula
from ..io.columns import tidy
from ..io.lazy import as_lazy
from ..io.read import as_frame
from ..methods.registry import METHODS
from ..options import Like, Options
from .pipeline import analyse, analyse_study
from .result import Result

if TYPE_CHECKING:
    import narwhals as nw

Within = Names | Mapping[str, Sequence[Label]]


# What each program does when told nothing. SPSS prints every correction and prefers none.
_LIKE: dict[str, dict[str, object]] = {
    "spss": {"ss_type": 3, "method": "classical", "missing": "drop"},
    "afex": {"ss_type": 3, "method": "classical", "missing": "drop", "correction": "gg"},
}


def options_of(like: Like | None = None, **given: object) -> Options:
    """An argument that is None takes its default: that of the program in `like`, or else ours."""
    if like is not None:
        one_of("program in `like=`", like, _LIKE)
    arguments = _LIKE.get(like or "", {}) | {name: value for name, value in given.items() if value is not None}
    method = arguments.pop("method", "auto")
    one_of("method", method, dict.fromkeys(["auto", *(method.name for method in METHODS)]))
    return Options(like=like, method=None if method == "auto" else str(method), **arguments)  # type: ignore[arg-type]


def roles_of(
    formula: Formula,
    subject: Names,
    within: Within,
    covariates: Names,
    wide: Sequence[str] | None = None,
    between: str | None = None,
) -> Roles:
    """What the arguments say about the columns, unless they contradict each other."""
    levels = within if isinstance(within, Mapping) else {}
    if levels and (wide is None or not all(pd.api.types.is_list_like(given) for given in levels.values())):
        raise AnovakitError("`within=` is a name or a list of names; with `wide=`, also a dict of lists of levels.")
    if wide is not None and (len(names_of(wide)) < 2 or len(names_of(wide)) < len(wide)):
        raise AnovakitError('`wide=` lists two or more different columns of the outcome, such as ["pre", "post"].')
    roles = respell(Roles(names_of(subject), names_of(within), names_of(covariates), names_of(wide), levels), formula)
    if between is not None:
        if not roles.wide or roles.within or roles.subject:
            raise AnovakitError(
                "`between=` names the factor that the columns in `wide=` are independent groups of, so it needs "
                "`wide=`, and neither `within=` nor `subject=`. In a long table, just put the factor in the formula."
            )
        roles = replace(roles, between=tidy(between))
    if roles.within and not (roles.subject or roles.wide or formula.random):
        raise AnovakitError(
            "`within=` needs to know whose measurements belong together. Pass `subject=` with the id column, or "
            "`wide=` with the outcome's columns if each subject has one row."
        )
    if both := set(roles.subject) & set(roles.within):
        raise AnovakitError(f"`{both.pop()}` cannot both identify subjects and vary within them. Choose one.")
    if len(roles.subject) == 1 and roles.subject[0] in formula.variables:
        raise AnovakitError(
            f"`{roles.subject[0]}` is the subject, which is modelled already. Remove it from the formula."
        )
    return roles


def run(formula: Formula, data: Data, roles: Roles, options: Options, sheet: str | int | None = None) -> Result:
    formula = with_ordered_as_factors(formula, roles)
    wanted = columns_of(formula, roles)
    if not roles.wide and sheet is None:
        with as_lazy(data, wanted, files=not formula.random) as lazy:
            if lazy is not None:
                return _run_in_engine(formula, lazy, roles, options)
    if roles.between and isinstance(data, Mapping):  # whose columns may differ in length
        data = {name: pd.Series(values).reset_index(drop=True) for name, values in data.items()}
    frame = as_frame(data, wanted, sheet)
    if roles.wide:
        frame, roles = stack_groups(formula, frame, roles) if roles.between else lengthen(formula, frame, roles)
    return analyse(bind(formula, frame, roles), options)


def _run_in_engine(formula: Formula, lazy: "nw.LazyFrame", roles: Roles, options: Options) -> Result:
    from ..design import pushdown
    from ..engines.second_pass import second_pass

    lazy, values, event = pushdown.with_events_coded(formula, lazy)
    asked = Plan(formula, (), (), (), subject=roles.subject, event=event, trials=roles.trials, exposure=roles.exposure)
    family = family_of(asked, options, values, sys.maxsize)
    if roles.subject:
        bound, trials = pushdown.subject_means(formula, lazy, roles)
        return analyse(bound, options, trials)
    study, rows = pushdown.reduced(formula, lazy, roles)
    if family != "gaussian":
        if family == "poisson" or roles.trials or study.plan.covariates or values != (0, 1):  # cells do not suffice
            bound = bind(formula, pushdown.collected(lazy, columns_of(formula, roles)), roles)
            return analyse(replace(bound, plan=replace(bound.plan, event=event)), options)
        plan = as_events(replace(study.plan, event=event), family, values)
        return analyse_study(replace(study, plan=plan, notes=(about_event(plan), *study.notes)), options)
    return analyse_study(study, options, second_pass=partial(second_pass, rows))


def with_sizes(roles: Roles, trials: str | None, exposure: str | None) -> Roles:
    if (trials is not None or exposure is not None) and (roles.wide or not isinstance(trials or exposure, str)):
        raise AnovakitError("`trials=` and `exposure=` name a column of a table that has one row for each count.")
    return replace(roles, trials=tidy(trials or ""), exposure=tidy(exposure or ""))
