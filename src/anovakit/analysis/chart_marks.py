"""The letters and brackets of the main figure."""

from dataclasses import dataclass, replace
from math import prod
from typing import Literal, NamedTuple, TypeAlias

from ..aliases import Label
from ..design.study import Study
from ..engines.model import Model
from ..errors import AnovakitError
from ..followups.grid import grid
from ..followups.letters import letters
from ..followups.lookup import level_code
from ..followups.pairs import posthoc
from ..message import Cell, Level
from ..methods.method import Method
from .chart_roles import Roles

_MOST_BRACKETS = 18  # in a panel

Style: TypeAlias = Literal["letters", "brackets", "stars"]


class Marking(NamedTuple):
    """What is asked for. `procedure` and `control` are those of `posthoc`."""

    style: Style
    procedure: str = "auto"
    control: Label | None = None


class Spot(NamedTuple):
    """Where a mean stands, in level codes. A role that the figure lacks has code 0."""

    panel: int
    hue: int
    x: int


class Bracket(NamedTuple):
    first: Spot
    second: Spot
    p: float


@dataclass(frozen=True)
class Marks:
    style: Style
    compared: str
    fixed: tuple[str, ...]
    procedure: str
    control: Level | None
    letters: dict[Spot, str]
    brackets: list[Bracket]


def marks(model: Model, method: Method, roles: Roles, marking: Marking) -> Marks:
    study = model.study
    if roles.x not in model.plan.factors or roles.moderator:
        raise AnovakitError("Letters and brackets compare the levels of a factor at one point. Name a factor in `x=`.")
    compared = _compared(model, roles, marking.control)
    fixed = tuple(name for name in (roles.x, *roles.hue, *roles.panel) if name != compared)
    where = replace(grid(model.design, compared, fixed), points=roles.points)
    pairs = posthoc(model, method, where, marking.procedure, marking.control)
    every = [
        Bracket(_spot(study, roles, row["cell"] + row["a"]), _spot(study, roles, row["cell"] + row["b"]), row["p"])
        for row in pairs.records.rows()
    ]
    control = None
    if marking.control is not None:
        control = Level(compared, study.levels[compared][level_code(study, compared, marking.control)])
    found = Marks(marking.style, compared, fixed, pairs.procedure, control, {}, [])
    alpha = model.options.alpha

    if marking.style != "letters":
        different = [pair for pair in every if pair.p < alpha]
        if len(different) > _MOST_BRACKETS * prod(study.sizes(roles.panel)):
            raise AnovakitError(
                f"{len(different)} brackets would hide the data. Use `letters=True`, `control=` or `plot_posthoc()`."
            )
        return replace(found, brackets=different)
    if control is None:
        rows = letters(model, method, where, marking.procedure).rows()
        return replace(found, letters={_spot(study, roles, row["cell"]): row["letters"] for row in rows})
    others = {pair.first: "b" if pair.p < alpha else "a" if pair.p >= alpha else "" for pair in every}  # p may be NaN
    return replace(found, letters=others | {pair.second: "a" for pair in every})


def _compared(model: Model, roles: Roles, control: Label | None) -> str:
    """The factor that has the control; else the groups at each time; else the levels on the x axis."""
    plan = model.plan
    candidates = [roles.x, *roles.hue]
    if roles.hue and roles.x in plan.within and roles.hue[0] not in plan.within:
        candidates.reverse()
    parents = model.design.coding.parents
    if roles.hue and roles.x in parents.get(roles.hue[0], ()):  # no level of a nested factor is in two parents
        candidates = [*roles.hue]
    if control is None:
        return candidates[0]
    refusals = []
    for name in candidates:
        try:
            level_code(model.study, name, control)
        except AnovakitError as refusal:
            refusals.append(str(refusal))
        else:
            return name
    raise AnovakitError(" ".join(["`control=` is a level of `x` or of `hue`.", *refusals]))


def _spot(study: Study, roles: Roles, cell: Cell) -> Spot:
    levels = dict(cell)
    factors = (roles.panel, roles.hue, (roles.x,))
    return Spot(*(study.levels[names[0]].index(levels[names[0]]) if names else 0 for names in factors))
