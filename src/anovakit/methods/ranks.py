"""Kruskal-Wallis and Friedman: least squares on ranks, whose variance is known."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np
from scipy import stats

from ..aliases import Array
from ..design.reduce import cell_starts, summarise
from ..design.study import Study
from ..engines import rank_distributions
from ..engines.distributions import f_tail
from ..engines.fit import Estimates, FRatio, Hypothesis
from ..engines.least_squares import PooledFit, least_squares
from ..engines.model import Model
from ..formula.terms import Term
from ..message import Message, statement
from ..numerics import nan_where_undefined
from .classical import Classical
from .method import Comparisons, Method, Tests, no_correction
from .rscript import RFollowUp, RScript

_EXACT_PAIRS = 50  # from here on, R's signed-rank test is the normal approximation
_MOST_SHUFFLED = 200  # values; among more, one small group hardly moves the statistic
_FEW_SUBJECTS = {2: 49, 3: 9, 4: 6}  # by the number of levels. With two, this is the sign test
_PERFECT = 1 - 1e-9
_TIE_DIGITS = 10  # so that 0.3 - 0.2 ties with 0.2 - 0.1

_R_SIGNED_RANKS = f"""\
# Differences are rounded, so that 0.3 - 0.2 ties with 0.2 - 0.1.
signed_rank <- function(i, j) {{
  x <- Y[, i] - Y[, j]
  if (all(x == 0)) return(1)
  x <- round(x / max(abs(x)), {_TIE_DIGITS})
  wilcox.test(x[x != 0], exact = length(x) < {_EXACT_PAIRS} && all(x != 0) && !anyDuplicated(abs(x)))$p.value
}}"""


@dataclass(frozen=True)
class Ranks(Method):
    compares = "ranks"
    assumes_normality = False
    pairs: ClassVar[str]

    @abstractmethod
    def _ranks(self, y: Array) -> tuple[Array, Array]:
        """The (m, n, w) ranks, and their (m,) observed variance, which carries the correction for ties."""

    @abstractmethod
    def _largest_statistic(self, model: Model, df: int) -> int:
        """What the statistic would be for perfect agreement; the effect size is its share of that."""

    @abstractmethod
    def _is_small(self, study: Study) -> bool:
        """Whether the statistic is too coarse for chi-squared, by the sizes that Siegel (1956) tabulates."""

    @abstractmethod
    def _is_counted(self, study: Study) -> bool:
        """Whether the exact p counts every arrangement, or else a fixed sample of them."""

    @abstractmethod
    def _exact_p(self, study: Study, ranks: Array) -> float:
        """From one outcome's (n, w) doubled ranks."""

    def test_kind(self, model: Model) -> str:
        if not self._is_small(model.study):
            return self.statistic
        return f"{self.statistic}.{'exact' if self._is_counted(model.study) else 'permuted'}"

    def remarks(self, model: Model, tests: dict[Term, Tests]) -> list[Message]:
        if not self._is_small(model.study):
            return []
        key = "ranks.exact" if self._is_counted(model.study) else "ranks.permuted"
        return [statement(key, shuffles=rank_distributions.SHUFFLES)]

    def _r_note(self, study: Study) -> Iterator[str]:
        if self._is_small(study):
            yield "# R's p is from chi-squared. With so few values, the report's is from the permutation distribution."

    def _fit(self, model: Model) -> PooledFit:
        cells = model.study.cells
        ranks, variance = self._ranks(model.study.bound.rows.y)
        fit = least_squares(model.design, summarise(ranks, cells.codes, cells.n, cells.basis))
        return replace(fit, sigma=variance[:, None, None] * np.eye(len(cells.basis)), df=np.inf)

    def _test(self, model: Model, hypothesis: Hypothesis) -> Tests:
        ratio = self.fit(model).test(hypothesis)
        chi2 = ratio.value * hypothesis.df
        p = f_tail(ratio.value, ratio.df1, np.inf)
        if self._is_small(model.study):
            doubled, _ = self._ranks(model.study.bound.rows.y)
            exact = [self._exact_p(model.study, (2 * ranks).astype(int)) for ranks in doubled]
            p = np.where(np.isnan(p), np.nan, exact)
        size = chi2 / self._largest_statistic(model, hypothesis.df)
        return Tests(chi2, ratio.df1, np.full(model.outcomes, np.nan), p, no_correction(model), size)

    @property
    def for_estimates(self) -> Method:
        return Classical()

    def usual_pairs(self, with_control: bool) -> str:
        return self.pairs

    @nan_where_undefined
    def _as_f(self, model: Model, hypothesis: Hypothesis, tests: Tests) -> FRatio:
        """Both sizes are a partial eta squared of the ranks, so they borrow its interval."""
        size = tests.effect_size
        df_error = self.error_df(model, hypothesis)
        ratio = np.where(size < _PERFECT, size / (1 - size) * df_error / hypothesis.df, np.inf)
        return FRatio(ratio, tests.df1, np.full(len(size), df_error))


@dataclass(frozen=True)
class Kruskal(Ranks):
    name = "kruskal"
    needs = "the rows of a design with one between-subject factor"
    statistic = "H"
    effect_size = "epsilon2"
    pairs = pair_style = "dunn"
    pair_scale = "rank"

    def suits(self, study: Study) -> bool:
        return study.has_rows and study.plan.is_one_way and not study.plan.repeated

    def _ranks(self, y: Array) -> tuple[Array, Array]:
        ranks = stats.rankdata(y, axis=1)
        return ranks, ranks.var(axis=(1, 2), ddof=1)

    def _largest_statistic(self, model: Model, df: int) -> int:
        return model.study.n - 1

    def _is_small(self, study: Study) -> bool:
        sizes = study.cells.n
        return bool(sizes.min() < 5 or study.n <= 15) and study.n <= _MOST_SHUFFLED

    def _is_counted(self, study: Study) -> bool:
        return rank_distributions.is_counted_between(study.cells.n.tolist())

    def _exact_p(self, study: Study, ranks: Array) -> float:
        sizes = study.cells.n.tolist()
        sums = np.add.reduceat(ranks[:, 0], cell_starts(study.cells.n))
        distribution = rank_distributions.between(tuple(np.sort(ranks[:, 0]).tolist()), tuple(sorted(sizes)))
        return distribution.p(float(rank_distributions.squares(sums, sizes)))

    def pair_size(self, model: Model, statistic: Array) -> Array:
        """Of Dunn's (1964) z: r = z / sqrt(N)."""
        return statistic / np.sqrt(model.study.n)

    def r_code(self, script: RScript, follow_ups: Sequence[RFollowUp]) -> Iterator[str]:
        yield from script.classical_table()
        yield from self._r_note(script.model.study)
        yield f"print(kruskal.test({script.one_way_formula}, d))"
        yield f'summary(PMCMRplus::kwAllPairsDunnTest({script.one_way_formula}, d, p.adjust.method = "holm"))'
        yield from script.coefficients("summary(update(fit))")


@dataclass(frozen=True)
class Friedman(Ranks):
    name = "friedman"
    needs = "one within-subject factor and nothing else (pass `subject=`)"
    statistic = "chi2"
    effect_size = "kendall_w"
    pairs = pair_style = "wilcoxon"

    def suits(self, study: Study) -> bool:
        return study.has_rows and study.plan.is_one_way and bool(study.plan.repeated)

    def _ranks(self, y: Array) -> tuple[Array, Array]:
        ranks = stats.rankdata(y, axis=2)
        return ranks, ranks.var(axis=2, ddof=1).mean(1)

    def _largest_statistic(self, model: Model, df: int) -> int:
        return model.study.n * df

    def _is_small(self, study: Study) -> bool:
        levels = len(study.cells.basis)
        return study.n <= _FEW_SUBJECTS.get(levels, 5) and study.n * levels <= _MOST_SHUFFLED

    def _is_counted(self, study: Study) -> bool:
        return rank_distributions.is_counted_within(len(study.cells.basis))

    def _exact_p(self, study: Study, ranks: Array) -> float:
        patterns = tuple(sorted(map(tuple, np.sort(ranks, axis=1).tolist())))
        return rank_distributions.within(patterns).p(float(rank_distributions.squares(ranks.sum(0), study.n)))

    def own_pairs(self, model: Model, first: Array, second: Array) -> Comparisons:
        """Each pair is ranked by itself, so that no third level decides between two."""
        y = model.study.bound.rows.y[0]
        tests = [_signed_rank(y[:, a] - y[:, b]) for a, b in zip(first, second, strict=True)]
        median, positive_ranks, p, correlation = np.array(tests).T
        unknown = np.full(len(first), np.nan)
        return Comparisons(Estimates(median, unknown, unknown), positive_ranks, p, correlation)

    def r_code(self, script: RScript, follow_ups: Sequence[RFollowUp]) -> Iterator[str]:
        yield from script.classical_table()
        factor = script.names[script.model.plan.factors[0]]
        yield from self._r_note(script.model.study)
        yield f"print(friedman.test({script.one_way_formula} | unit, d))"
        yield f"Y <- matrix(d${script.outcome}, ncol = nlevels(d${factor}), byrow = TRUE)"
        yield _R_SIGNED_RANKS
        yield f'print(pairwise.table(signed_rank, levels(d${factor}), "holm"))'


def _signed_rank(differences: Array) -> tuple[float, float, float, float]:
    """Wilcoxon's test: the median difference, the sum of positive ranks, p and the rank-biserial correlation.

    Exact for few pairs without ties or zeros; otherwise normal, with a continuity correction.
    """
    scaled = (differences / (np.abs(differences).max() or 1)).round(_TIE_DIGITS)
    nonzero = scaled[scaled != 0]
    if not len(nonzero):
        return 0.0, 0.0, 1.0, 0.0
    is_exact = len(np.unique(np.abs(nonzero))) == len(differences) < _EXACT_PAIRS
    p = stats.wilcoxon(nonzero, correction=True, method="exact" if is_exact else "asymptotic").pvalue
    ranks = stats.rankdata(np.abs(nonzero))
    positive = ranks[nonzero > 0].sum()
    return float(np.median(differences)), float(positive), float(p), float(2 * positive / ranks.sum() - 1)
