"""Sample size, power and the smallest detectable effect, before the data exist."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, cast

from ..analysis import plans
from ..analysis.plans import Effect, Groups
from ..document.wording import Wording
from ..engines.power import PlannedTest
from ..errors import AnovakitError
from ..message import Message
from ..options import check_alpha
from ..render.text import for_terminal

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


@dataclass(frozen=True, repr=False)
class Power:
    """A plan for a study, as `power` returns it. Printed, it is a sentence that states the plan.

    Args:
        n: the size of each group or cell; for a regression, the whole sample.
        f: the effect, as Cohen's f.
        power: the power that this whole `n` reaches, which is at least what was asked for.
        test: the F test that is planned, with its `df1`, `df2(n)` and `alpha`.
        assumptions: the effect as it was given, and then all that the plan assumes.

    Returns:
        A read-only record with these attributes, and `total`, `eta2` and `plot`.

    >>> import anovakit as ak
    >>> plan = ak.power(groups=4, f=0.25, power=0.8)
    >>> plan.n, plan.total, round(plan.power, 3)
    (45, 180, 0.804)
    """

    n: int | tuple[int, ...]
    f: float
    power: float
    test: PlannedTest = field(compare=False)
    assumptions: tuple[Message, ...] = field(compare=False)

    @property
    def total(self) -> int:
        """The size of the whole sample."""
        return sum(self.n) if isinstance(self.n, tuple) else self.n * self.test.groups

    @property
    def eta2(self) -> float:
        """The effect as a share of variance, f² / (1 + f²)."""
        return self.f**2 / (1 + self.f**2)

    def __repr__(self) -> str:
        test = self.test
        wording = Wording(test.alpha)
        effect, *assumed = self.assumptions
        size = {"n": self.n, "sizes": self.n, "total": self.total, "groups": test.groups}
        key = "power.uneven" if isinstance(self.n, tuple) else "power.groups" if test.groups > 1 else "power.one_group"
        lines = [
            wording.line(key, effect=effect, power=self.power, **size),
            wording.line("power.test", df1=test.df1, df2=test.df2(self.total / test.groups), alpha=test.alpha),
            *(str(wording.text(assumption)) for assumption in assumed),
        ]
        return for_terminal("\n".join(lines))

    def plot(self, ax: "Axes | None" = None) -> "Figure":
        """The power curve, with those of an effect a quarter larger and a quarter smaller.

        Args:
            ax: the matplotlib axes to draw on; by default those of a new figure.

        Returns:
            The matplotlib figure. Its `savefig` writes it to a file.

        >>> import anovakit as ak
        >>> figure = ak.power(groups=4, f=0.25, power=0.8).plot()
        >>> figure.axes[0].get_xlabel()
        'n per group'
        """
        from ..plot.power_curve import draw

        return draw(self.test.curves(round(self.total / self.test.groups), self.f), Wording(self.test.alpha), ax)


def power(
    groups: Groups | None = None,
    *,
    n: int | Sequence[int] | None = None,
    f: float | None = None,
    power: float | None = None,
    eta2: float | None = None,
    eta2_partial: float | None = None,
    d: float | None = None,
    alpha: float = 0.05,
    term: str | None = None,
    measurements: int | Mapping[str, int] | None = None,
    effect: Effect | None = None,
    correlation: float | None = None,
    epsilon: float | None = None,
    predictors: int | None = None,
    tested: int | None = None,
    covariate_r2: float | None = None,
    dropout: float | None = None,
) -> Power:
    """Solve for whichever of `n`, `f` and `power` is left out.

    Describe the design by `groups`, by `measurements`, by both, or by `predictors`. An argument that has no
    part in that design is refused.

    Args:
        groups: the number of groups; for a factorial design the levels of each factor, {"dose": 3, "sex": 2}.
            The factors of a list, [3, 2], are called "a", "b" and so on.
        n: the size of each group or cell, or a list of unequal ones; for a regression, the whole sample.
        f: Cohen's f: the SD of the effect over the SD of one measurement.
        power: the chance of a significant result, such as 0.8.
        eta2: the effect as a share of variance, f² / (1 + f²), in place of `f`. Not with `measurements`.
        eta2_partial: the effect as a paper's partial η², which for repeated measures includes their correlation.
        d: the effect as Cohen's d of two groups; for one group or two measurements, the mean over its SD (dz).
        alpha: the significance level.
        term: the term to test, such as "dose" or "dose:sex"; by default the full interaction.
        measurements: how often each subject is measured, for repeated measures; for several within factors the
            levels of each, {"a": 2, "b": 2}.
        effect: with `measurements`, what is tested: "within" (the measurements), "between" (the groups) or
            their "interaction". By default the interaction, or "within" if there is one group.
        correlation: with `measurements`, the correlation between two of them; by default 0.5.
        epsilon: with `measurements`, their sphericity, from 1 / (measurements - 1) to the default, 1.
            A "between" effect does not depend on it.
        predictors: the number of predictors in a regression.
        tested: how many of the `predictors` are tested together; by default all.
        covariate_r2: the share of the error variance that one covariate explains.
        dropout: the share that is expected to be lost. `n` then counts those enrolled.

    Returns:
        A `Power`, with `n`, `total`, `f`, `eta2`, `power` and `plot()`. A sample size is rounded up, and the
        power is then what that size reaches.

    >>> import anovakit as ak
    >>> ak.power(groups=4, f=0.25, power=0.8).n
    45
    >>> round(ak.power(groups=4, n=45, power=0.8).f, 2)
    0.25
    """
    check_alpha(alpha)
    if measurements is not None:
        reason = "is ambiguous for repeated measures. Give a published partial η² as `eta2_partial=`, or else `f=`."
        plans.refuse_given(reason, eta2=eta2)
    f = plans.effect_size(f=f, eta2=eta2, eta2_partial=eta2_partial, d=d)
    if [value is None for value in (n, f, power)].count(True) != 1:
        raise AnovakitError("Give exactly two of `n`, `f` and `power`; the third is what is solved for.")
    sizes = (
        tuple(plans.whole("n", size, 1) for size in n) if isinstance(n, Iterable) and not isinstance(n, str) else None
    )
    if groups is None and measurements is None and predictors is None and (sizes or d is not None):
        groups = len(sizes) if sizes else 2

    repeated = {"effect": effect, "correlation": correlation, "epsilon": epsilon}
    if predictors is not None:
        if groups is not None or measurements is not None:
            raise AnovakitError("Give `predictors` for a regression or `groups` for an ANOVA, not both.")
        plans.refuse_given(
            "belongs to a factorial ANOVA. Remove it, and say how many predictors are `tested=`.", term=term
        )
        plans.refuse_given("belongs to repeated measures, not to a regression. Remove it.", **repeated)
        plans.refuse_given("has no part in a regression. Remove it.", d=d, covariate_r2=covariate_r2)
        test = plans.regression(predictors, tested, alpha)
    elif groups is None and measurements is None:
        raise AnovakitError("Describe the design: `groups=`, `measurements=` for repeated measures, or `predictors=`.")
    else:
        plans.refuse_given(
            "counts the predictors of a regression. Remove it; `term=` picks an ANOVA's term.", tested=tested
        )
        if measurements is None:
            plans.refuse_given("belongs to repeated measures. Give `measurements=` too.", **repeated)
            is_one_sample = groups == 1 and d is not None
            test = PlannedTest(1, 1, 1, alpha=alpha) if is_one_sample else plans.independent(groups, term, alpha)
        else:
            test = plans.repeated(groups, term, measurements, effect, correlation, epsilon, alpha)
            if eta2_partial is not None or d is not None:
                plans.refuse_given("is part of that effect size already. Remove it.", correlation=correlation)
                test = replace(test, is_partial=d is None, correlation=None)
    if d is not None:
        test = plans.for_d(test, measurements, sizes)
    if covariate_r2 is not None:
        if test.contrasts != 1 or test.is_partial or (measurements is not None and effect != "between"):
            raise AnovakitError("`covariate_r2=` shrinks the error between subjects only. Remove it.")
        gain = test.gain / (1 - plans.number("covariate_r2", covariate_r2, 0, plans.LARGEST_ETA2))
        test = replace(test, gain=gain, spent=test.spent + 1)
    test = replace(test, completing=1 - plans.number("dropout", dropout or 0, 0, 0.99))
    size, f, reached = plans.solve(test, sizes or cast(int | None, n), f, power)
    return Power(size, f, reached, test, plans.assumptions(test, f, d, covariate_r2))
