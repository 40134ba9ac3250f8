"""Describe a `LongForm` in patsy's classes, which is how statsmodels learns a model's terms and codes new data.

patsy's own factors run their text as Python. These read columns through `LongForm`, so no text is ever run.
"""

from collections import Counter, OrderedDict
from collections.abc import Mapping
from typing import TypeAlias

import numpy as np
import pandas as pd
import patsy
from statsmodels.base.data import PandasData
from statsmodels.base.model import Model

from ..aliases import Array
from ..errors import AnovakitError, listing
from ..formula.terms import Term, spell
from ..io.columns import label
from .long_form import LongForm

NewData: TypeAlias = pd.DataFrame | Mapping[str, object]


class _TermFactor:
    """A patsy factor that stands for all the columns of one term. A row that cannot be predicted is missing."""

    origin = None  # patsy's pointer into a formula's text

    def __init__(self, form: LongForm, term: Term) -> None:
        self.form = form
        self.term = term

    def name(self) -> str:
        return spell(self.term)

    def describe(self, width: int) -> tuple[patsy.FactorInfo, patsy.SubtermInfo]:
        return patsy.FactorInfo(self, "numerical", {}, num_columns=width), patsy.SubtermInfo([self], {}, width)

    def eval(self, state: object, data: NewData) -> Array | pd.Categorical:
        points, usable = self.form.read(_as_frame(data))
        return np.where(usable[:, None], self.form.columns(self.term, points), np.nan)


class _MainEffect(_TermFactor):
    """A factor's own term, given as levels and contrasts, which `t_test_pairwise` reads."""

    @property
    def labels(self) -> list[str]:
        return [label(level) for level in self.form.study.levels[self.name()]]

    def describe(self, width: int) -> tuple[patsy.FactorInfo, patsy.SubtermInfo]:
        suffixes = [f"[{i}]" for i in range(width)]  # never shown, as the columns are named already
        contrasts = patsy.ContrastMatrix(self.form.contrasts(self.name()), suffixes)
        info = patsy.FactorInfo(self, "categorical", {}, categories=self.labels)
        return info, patsy.SubtermInfo([self], {self: contrasts}, width)

    def eval(self, state: object, data: NewData) -> Array | pd.Categorical:
        points, usable = self.form.read(_as_frame(data))
        plan = self.form.study.plan
        position = (*plan.coded, *plan.repeated).index(self.name())
        codes = np.hstack([points.between, points.within])[:, position]
        return pd.Categorical.from_codes(np.where(usable, codes, -1), pd.Index(self.labels))


def _as_frame(data: NewData) -> pd.DataFrame:
    if isinstance(data, pd.DataFrame):
        return data
    if not isinstance(data, Mapping):
        raise AnovakitError("Predictions take a pandas DataFrame or a dict of columns, under the formula's names.")
    is_one_row = not any(map(pd.api.types.is_list_like, data.values()))
    return pd.DataFrame([data] if is_one_row else dict(data))


class _NamedTerm(patsy.Term):
    """A term that holds the factor of every term inside it, since Type II tests compare sets of factors."""

    def __init__(self, term: Term, factors: Mapping[Term, _TermFactor]) -> None:
        super().__init__([factor for other, factor in factors.items() if set(other) <= set(term)])
        self._name = spell(term)

    def name(self) -> str:
        return self._name


class Description(patsy.DesignInfo):
    """The columns and terms of a `LongForm`, under the user's names."""

    def __init__(self, form: LongForm) -> None:
        self.form = form
        names = form.names()
        column_names = [name for term in form.terms for name in names[term]]
        _refuse_twins(column_names)
        _refuse_twins([spell(term) for term in form.terms])
        factors = {term: _factor(form, term) for term in form.terms if term}
        factor_infos = {}
        term_codings = OrderedDict()
        if () in form.terms:
            term_codings[patsy.INTERCEPT] = [patsy.SubtermInfo([], {}, 1)]
        for term, factor in factors.items():
            info, subterm = factor.describe(len(names[term]))
            factor_infos[factor] = info
            term_codings[_NamedTerm(term, factors)] = [subterm]
        super().__init__(column_names, factor_infos, term_codings)

    def __reduce__(self) -> tuple[type["Description"], tuple[LongForm]]:
        """patsy's objects refuse to be pickled, so they are built again."""
        return Description, (self.form,)


def _factor(form: LongForm, term: Term) -> _TermFactor:
    if len(term) == 1 and term[0] in form.study.plan.factors:
        return _MainEffect(form, term)
    return _TermFactor(form, term)


def _refuse_twins(names: list[str]) -> None:
    twins = [name for name, count in Counter(names).items() if count > 1]
    if twins:
        raise AnovakitError(
            f"Two parts of the model are both called {listing(twins, quote='`')}, and statsmodels needs them "
            "distinct. Rename the column of that name."
        )


class _DescribedData(PandasData):
    """A model's data, with its description where statsmodels looks for it.

    Were these two plain attributes, pickling would drop them, and unpickling would run a formula through patsy.
    """

    description: Description

    @property
    def model_spec(self) -> Description:  # from statsmodels 0.15
        return self.description

    @property
    def design_info(self) -> Description:  # until statsmodels 0.14
        return self.description


def attach(model: Model, description: Description) -> None:
    """Make a model that was built from pandas objects behave as one built from a formula."""
    model.data.__class__ = _DescribedData  # statsmodels offers no way to choose this class
    model.data.description = description
    # statsmodels codes new data only if this attribute exists. It is no text, so nothing can run it.
    model.formula = description
