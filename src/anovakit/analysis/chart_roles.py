"""Which variable of the main figure runs along the x axis, and which get colours and panels."""

from math import prod
from typing import NamedTuple

from ..engines.model import Model
from ..errors import AnovakitError
from ..followups.grid import At, points
from ..followups.lookup import factors_named, resolve
from ..io.columns import tidy

_MOST_BY_DEFAULT = 12  # levels of a factor that gets colours or panels unasked; one with more is averaged over
_MOST_PANELS = 36


class Roles(NamedTuple):
    """What runs along the x axis, and the factor, if any, that is told by colour and by panel."""

    x: str
    hue: tuple[str, ...]
    panel: tuple[str, ...]
    points: list[dict[str, float]]  # the covariates that are held away from their means; a colour each, if several

    @property
    def moderator(self) -> str | None:
        return next((name for name in self.points[0] if len({point[name] for point in self.points}) > 1), None)


def assign_roles(
    model: Model, x: str | None, hue: str | None, panel: str | None, at: At = None, prefer_factor: bool = False
) -> Roles:
    plan = model.plan
    study = model.study
    numeric = tuple(study.covariates.means) if study.has_rows else ()
    moderators = [hue] if hue is not None and tidy(hue) in numeric else []
    held = points(study, at, moderators)
    numeric = tuple(name for name in numeric if name not in held[0]) or numeric
    colours = () if moderators else factors_named(study, hue)[:1]
    panels = factors_named(study, panel)[:1]
    free = [name for name in (*plan.within, *plan.foreground, *plan.factors) if name not in colours + panels]
    if x is not None:
        x = resolve("factor or covariate", tidy(x), plan.factors + numeric)
    elif numeric and numeric[0] not in held[0] and not ((plan.within or prefer_factor) and free):
        x = numeric[0]
    elif free:
        x = free[0]
    else:
        raise AnovakitError("There is nothing to put on the x axis: this report has no free factor and no rows.")
    if len({x, *colours, *panels}) < 1 + len(colours + panels):
        raise AnovakitError("`x`, `hue` and `panel` must name different variables.")

    if hue is None and panel is None:
        partners = [name for term in plan.terms if x in plan.sources(term) for name in plan.sources(term)]
        if x in numeric and not at:
            held = points(study, None, [name for name in partners if name in numeric and name != x][:1])
        companions = _companions(model, x)
        colours, panels = ((), companions[:1]) if len(held) > 1 else (companions[:1], companions[1:2])
    if x in held[0] or (len(held) > 1 and (colours or sum(len({p[name] for p in held}) > 1 for name in held[0]) > 1)):
        raise AnovakitError(
            "Only one covariate in `at=` can have several values, which take the colours of `hue`. None is `x`."
        )
    drawn = (x, *colours, *panels)
    for parent in (parent for name in drawn for parent in model.design.coding.parents.get(name, ())):
        if parent not in drawn:
            raise AnovakitError(f"A nested factor is drawn inside its parent. Put `{parent}` in `hue=` or `panel=`.")
    if prod(study.sizes(panels)) > _MOST_PANELS:
        raise AnovakitError(f"`{panels[0]}` has too many levels for panels. Put it in `x=` or `hue=`.")
    return Roles(x, colours, panels, held)


def _companions(model: Model, x: str) -> tuple[str, ...]:
    """The factors that are drawn beside x unasked: its parents, or those that take part in an interaction."""
    plan = model.plan
    parents = model.design.coding.parents
    if x in parents:
        return parents[x][::-1]
    others = [name for name in plan.foreground if name != x and name not in parents]
    others = [name for name in others if len(model.study.levels[name]) <= _MOST_BY_DEFAULT]
    interacting = {name for term in plan.terms if len(term) > 1 for name in term}
    return tuple(name for name in others if x not in plan.factors or name in interacting)
