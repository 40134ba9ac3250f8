"""The one object that every analysis returns."""

import os
from collections.abc import Callable
from copy import deepcopy
from functools import cached_property, wraps
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

import pandas as pd

from ..analysis import coefficients, contrasts, influence, means, pairs
from ..analysis.findings import Findings
from ..analysis.pipeline import Analysis
from ..analysis.review import Review
from ..analysis.selection import term_named
from ..document import reasons
from ..document.apa import apa
from ..document.methods import methods
from ..document.notes import words
from ..errors import AnovakitError, quietly
from ..io.read import as_frame, fingerprint
from .export import Export, destination

P = ParamSpec("P")
T = TypeVar("T")


def _public(function: Callable[P, T]) -> Callable[P, T]:
    """Run without library warnings, and hand out a copy of any table, so that the report cannot change."""

    @wraps(function)
    def wrapper(*args: P.args, **kwargs: P.kwargs) -> T:
        with quietly():
            result = function(*args, **kwargs)
        return deepcopy(result) if isinstance(result, pd.DataFrame | pd.Series) else result

    return wrapper


class Report:
    """The result of an analysis. It prints as text, shows as HTML in a notebook, and cannot be changed.

    Every table is a DataFrame of unrounded numbers; docs/reference.md lists the columns.

    >>> import anovakit as ak
    >>> report = ak.anova("y ~ group", ak.example("toxin"))
    >>> report.posthoc("group")[["a", "b", "estimate"]].round(2).values.tolist()[0]
    ['Ctrl', 'T1', -10.0]
    """

    _found: Findings
    _review: Review
    _source: str | None

    def __init__(self, analysis: Analysis, source: str | None) -> None:
        found = Findings(analysis)
        vars(self).update(_found=found, _review=Review(found), _source=source)

    def __setattr__(self, name: str, value: Any) -> None:
        raise AttributeError("A report cannot be changed. Run the analysis again with other arguments.")

    def __delattr__(self, name: str) -> None:
        self.__setattr__(name, None)

    @_public
    def __repr__(self) -> str:
        return Export(self._review).screen()

    @_public
    def _repr_html_(self) -> str:
        return Export(self._review).notebook()

    @property
    @_public
    def table(self) -> pd.DataFrame:
        """The chosen test of each term."""
        return self._found.table

    @property
    @_public
    def classical(self) -> pd.DataFrame:
        """The uncorrected F table, whatever was chosen."""
        return self._found.classical

    @property
    @_public
    def effect_sizes(self) -> pd.DataFrame:
        """Shares of variance and Cohen's f; the interval bounds partial eta squared."""
        return self._found.effect_sizes

    @property
    @_public
    def assumptions(self) -> pd.DataFrame:
        """Each check, with its verdict: "ok", "violated" or "not run"."""
        return reasons.assumptions(self._found)

    @property
    @_public
    def sphericity(self) -> pd.DataFrame:
        """Mauchly's test and both corrections, for each term with two or more within-subject df."""
        return self._found.sphericity

    @property
    @_public
    def descriptives(self) -> pd.DataFrame:
        """The observed values of each cell."""
        return self._found.descriptives

    @property
    @_public
    def coefficients(self) -> pd.DataFrame:
        """Treatment-coded coefficients, with the errors of the chosen test."""
        return self._review.coefficients

    @property
    @_public
    def fit(self) -> pd.Series:
        """The model as a whole: n, R², the overall F, AIC and BIC."""
        return self._review.fit

    @property
    @_public
    def sensitivity(self) -> pd.DataFrame:
        """Each term under the other defensible analyses, and whether they agree."""
        return self._review.sensitivity

    @property
    @_public
    def variance_components(self) -> pd.DataFrame:
        """The variances and correlations of a mixed model; empty for other models."""
        return coefficients.variance_components(self._found)

    @property
    @_public
    def decisions(self) -> tuple[str, ...]:
        """What was chosen, on what evidence, and the argument that overrides it."""
        return reasons.decisions(self._found)

    @property
    @_public
    def notes(self) -> tuple[str, ...]:
        """What calls for caution, and what was dropped, averaged or noticed."""
        return (*reasons.cautions(self._found), *map(words, self._review.notes))

    @cached_property
    @_public
    def model(self) -> Any:
        """The statsmodels results on the analysed rows, treatment-coded."""
        from ..engines.mixed_effects import MixedFit
        from ..engines.native import least_squares_results, mixed_results

        study = self._found.study
        if study.plan.formula.random:
            assert isinstance(self._found.fit, MixedFit)
            return mixed_results(study, self._found.fit)
        if study.plan.within:
            return least_squares_results(study, "cluster")
        if self._found.method == "welch":
            return least_squares_results(study, "HC2")
        return least_squares_results(study, "HC3" if self._found.method == "hc3" else "nonrobust")

    @_public
    def posthoc(self, factor: Any = None, by: Any = None, method: str = "auto", control: Any = None) -> pd.DataFrame:
        """Differences between levels, a − b, adjusted within each level of `by`.

        `method` is "auto", "tukey", "games-howell", "dunnett", "scheffe", "bonferroni", "sidak", "holm",
        "fdr_bh", "dunn", "wilcoxon" or "none". With `control`, each level is compared with that one only.
        """
        return pairs.posthoc(self._found, factor, by, method, control)

    @_public
    def means(self, factors: Any = None, by: Any = None, back_transform: bool = True) -> pd.DataFrame:
        """Marginal means: equal weights, covariates at their means, NaN where not estimable.

        For a log outcome they are geometric means, unless `back_transform` is false.
        """
        return means.means(self._found, factors, by, back_transform)

    @_public
    def contrast(self, factor: Any, weights: Any, by: Any = None, adjust: str = "bonferroni") -> pd.DataFrame:
        """Test {level: weight}, or a family given as a dict of such dicts.

        For several factors, key the weights by tuples of levels, or give a list with one dict a factor for
        their interaction contrast. `adjust` is "bonferroni", "scheffe", "holm", "sidak", "fdr_bh" or "none".
        """
        return contrasts.contrast(self._found, factor, weights, by, adjust)

    @_public
    def simple_effects(self, factor: str, by: Any) -> pd.DataFrame:
        """The test of one factor at each level of others."""
        return means.simple_effects(self._found, factor, by)

    @_public
    def trend(self, factor: Any = None, by: Any = None, scores: Any = None, adjust: str = "none") -> pd.DataFrame:
        """Orthogonal polynomial contrasts, spaced by the numbers in the levels or by `scores`."""
        return contrasts.trend(self._found, factor, by, scores, adjust)

    @_public
    def slopes(self, covariate: Any = None, by: Any = None, pairs: bool = False) -> pd.DataFrame:
        """A covariate's slope at each level of `by`, or with `pairs` the differences between those slopes."""
        return contrasts.slopes(self._found, covariate, by, pairs)

    @_public
    def letters(self, factor: Any = None, by: Any = None, method: str = "auto") -> pd.DataFrame:
        """Means with letters: levels that share a letter do not differ significantly."""
        return pairs.letters(self._found, factor, by, method)

    @_public
    def predict(self, data: Any) -> pd.DataFrame:
        """The model's mean for new rows, with confidence (`ci_`) and prediction (`pi_`) intervals."""
        return means.predict(self._found, as_frame(data))

    @_public
    def influence(self) -> pd.DataFrame:
        """Fitted values, residuals, leverage and Cook's distance, under the labels of the user's rows."""
        return influence.influence(self._found)

    @_public
    def vif(self) -> pd.DataFrame:
        """Generalised variance inflation factors."""
        return coefficients.vif(self._found)

    @_public
    def coefficients_as(self, coding: str, reference: Any = None) -> pd.DataFrame:
        """The coefficients as "means", "treatment", "sum", "weighted" or "standardized".

        `reference` is the level that gets no coefficient, or a dict of them by factor.
        """
        return coefficients.coefficients(self._found, coding, reference)

    @_public
    def design_matrix(self, coding: str = "treatment", reference: Any = None) -> pd.DataFrame:
        """The columns behind `coefficients_as`, for "treatment", "sum" or "weighted"."""
        return coefficients.design_matrix(self._found, coding, reference)

    @_public
    def plot(
        self,
        x: Any = None,
        hue: Any = None,
        panel: Any = None,
        *,
        points: bool = True,
        letters: bool = False,
        brackets: bool = False,
        ax: Any = None,
    ) -> Any:
        """The data with the model's means along a factor, or its fitted lines along a covariate."""
        from ..plot.effects import plot

        if letters and brackets:
            raise AnovakitError("Letters and brackets say the same thing. Choose one.")
        return plot(self._found, x, hue, panel, points, "letters" if letters else "brackets" if brackets else None, ax)[
            0
        ]

    @_public
    def plot_diagnostics(self) -> Any:
        """Q-Q plot, residuals against fitted values, spread by group, and leverage."""
        from ..plot.diagnostics import plot

        return plot(self._found, influence.diagnose(self._found))

    @_public
    def plot_posthoc(
        self, factor: Any = None, by: Any = None, method: str = "auto", control: Any = None, *, ax: Any = None
    ) -> Any:
        """A forest plot of `posthoc`."""
        from ..plot.forest import plot

        return plot(self.posthoc(factor, by, method, control), self._found.plan.outcome, self._found.options.alpha, ax)

    @_public
    def apa(self, term: str | None = None) -> str:
        """APA 7 sentences for one term, or for all."""
        return apa(self._review, None if term is None else (term_named(self._found.plan, term),))

    @_public
    def methods(self) -> str:
        """A paragraph for a methods section: design, exclusions, decisions and software."""
        return methods(self._review)

    @_public
    def to_html(self, figures: bool = True) -> str:
        """A self-contained page."""
        return Export(self._review).html(figures)

    @_public
    def to_markdown(self) -> str:
        return Export(self._review).markdown()

    @_public
    def to_latex(self, standalone: bool = True) -> str:
        """A document, or a part of one that needs the packages booktabs, longtable and array."""
        return Export(self._review).latex(standalone)

    @_public
    def to_dict(self) -> dict[str, Any]:
        """Every table and sentence, as values that strict JSON can hold."""
        return Export(self._review).dictionary()

    @_public
    def to_r(self) -> str:
        """An R script that reproduces the result. It contains the analysed values, with ids replaced by numbers."""
        return Export(self._review).r()

    @_public
    def save(self, path: str | os.PathLike[str]) -> Path:
        """Write .html, .docx, .md, .tex, .xlsx, .json, .txt or .R, whole or not at all."""
        if fingerprint(destination(path)) == self._source:
            raise AnovakitError(f"{path} is the data file. Save the report under another name.")
        return Export(self._review).save(path)
