"""The tables that describe one outcome's data and its classical analysis."""

from dataclasses import replace

import numpy as np
from scipy import sparse
from statsmodels.stats.proportion import proportion_confint

from ..aliases import Array
from ..design.assemble import assemble
from ..design.reduce import by_code, cell_medians, combine, first_of_each
from ..design.study import Bound, Study
from ..engines import effect_sizes
from ..engines.distributions import f_tail, t_critical
from ..engines.model import Model
from ..followups.records import Records, column, keyed
from ..formula.terms import Term, spell
from ..methods.classical import Classical
from ..methods.method import Method, Tests
from ..numerics import quotient

_CLASSICAL = ("term", "ss", "df", "ms", "F", "p", "ss_error", "df_error")
_SPHERICITY = ("term", "W", "p", "eps_gg", "eps_hf", "p_gg", "p_hf")


def descriptives(study: Study, alpha: float, between: Term | None = None) -> Records:
    """Of each cell; or of the groups that some of the between factors make, by each within cell."""
    if counted_by(study):
        study = _of_cluster_means(study, study.plan.coded if between is None else between)
    plan = study.plan
    between = plan.coded if between is None else between
    group_codes, sizes, means, variances, medians = _groups(study, between)
    within = study.combinations(plan.repeated)
    factors = tuple(name for name in plan.factors if name in between + plan.repeated)
    codes = np.hstack([group_codes.repeat(len(within), axis=0), np.tile(within, (len(sizes), 1))])
    codes = codes[:, [(between + plan.repeated).index(name) for name in factors]]
    n = sizes.repeat(len(within))
    mean = means.ravel()
    sd = np.sqrt(variances.ravel())
    se = sd / np.sqrt(n)
    margin = t_critical(alpha, n - 1) * se
    columns = {
        "n": n,
        "mean": mean,
        "sd": sd,
        "se": se,
        "median": np.full(len(n), np.nan) if medians is None else medians.ravel(),
        "ci_low": mean - margin,
        "ci_high": mean + margin,
    }
    if plan.is_linear_in_probability:
        columns |= {name: columns[name].clip(0, 1) for name in ("ci_low", "ci_high")}
    if plan.is_generalised and plan.event is not None:  # Wilson's interval, which a group without events has too
        columns["ci_low"], columns["ci_high"] = proportion_confint((mean * n).round(), n, alpha, "wilson")
    elif plan.is_generalised:
        columns |= {name: columns[name].clip(0, 1 if plan.trials else None) for name in ("ci_low", "ci_high")}
    typed_order = np.lexsort(codes.T[::-1]) if factors else np.arange(1)
    return keyed(study, factors, codes, columns).take(typed_order)


def counted_by(study: Study) -> Term:
    """The grouping that is nearest to independent: the outermost, or of crossed ones the first."""
    groups = [] if study.plan.subject else [term.group for term in study.plan.formula.random]
    if not groups or study.clusters is None:
        return groups[0] if groups else ()
    return min(groups, key=lambda group: study.units(group).max())


def _of_cluster_means(study: Study, factors: Term) -> Study:
    """A cluster's rows in a group are no independent values, so their mean stands for them."""
    rows = study.bound.rows
    clusters = study.units(counted_by(study))
    unit, count = combine([clusters, *(rows.codes[name] for name in factors)], study.n)
    means = np.bincount(unit, rows.y.ravel()) / np.bincount(unit)
    averaged = replace(rows.take(first_of_each(unit, count)), y=means[None, :, None], numbers={})
    plan = replace(study.plan, terms=(factors,), factors=factors, covariates=())
    return assemble(Bound(plan, study.levels, averaged))


def _groups(study: Study, between: Term) -> tuple[Array, Array, Array, Array, Array | None]:
    """The groups' codes and sizes, and their (groups, w) means, variances and medians."""
    cells = study.cells
    if between == study.plan.coded:
        medians = cell_medians(study.bound.rows.y, cells.n) if study.has_rows else study.medians
        return cells.codes, cells.n, cells.raw_mean[0], cells.raw_variance[0], medians
    group = study.margin_of_cell(between)
    members = sparse.csc_array((np.ones_like(group), group, np.arange(len(group) + 1)))  # (groups, c)
    sizes = members @ cells.n
    means = members @ (cells.n[:, None] * cells.raw_mean[0]) / sizes[:, None]
    # A group's squares are those within its cells and those of its cells' means.
    squares = np.where(cells.n[:, None] > 1, cells.raw_variance[0] * (cells.n - 1)[:, None], 0)
    squares += cells.n[:, None] * (cells.raw_mean[0] - means[group]) ** 2
    variances = members @ squares / np.where(sizes > 1, sizes - 1, np.nan)[:, None]
    medians = None
    if study.has_rows:
        medians = cell_medians(study.bound.rows.y[:, by_code(group.repeat(cells.n))], sizes)
    codes = cells.codes[first_of_each(group, len(sizes))][:, [study.plan.coded.index(name) for name in between]]
    return codes, sizes, means, variances, medians


def classical_table(model: Model) -> Records:
    rows = []
    for term, line in model.sums.items():
        p = float(f_tail(line.F, line.df, line.df_error)[0])
        ms = float(quotient(line.ss[0], line.df))
        rows.append((spell(term), line.ss[0], float(line.df), ms, line.F[0], p, line.ss_error[0], line.df_error))
    return Records.of(_CLASSICAL, rows)


def tests_without_sums(tests: dict[Term, Tests]) -> Records:
    """The classical table's columns, for a model that has F tests but no sums of squares."""
    rows = [
        (spell(term), np.nan, test.df1[0], np.nan, test.statistic[0], test.p[0], np.nan, test.df2[0])
        for term, test in tests.items()
    ]
    return Records.of(_CLASSICAL, rows)


def sizes(model: Model, method: Method, tests: dict[Term, Tests]) -> Records:
    """Shares of variance, with the interval of partial eta squared."""
    if method.has_sums_of_squares:
        shares = effect_sizes.shares(model)
        if not isinstance(method, Classical):  # these sizes are not its own
            method = Classical()
            tests = method.test_terms(model)
    else:
        partial = np.array([test.effect_size[0] for test in tests.values()])
        shares = dict.fromkeys(effect_sizes.SHARES, np.full(len(tests), np.nan))
        if model.plan.is_generalised:  # whose sizes are no shares of variance
            partial = np.full(len(tests), np.nan)
        shares |= {"eta2_partial": partial, "cohens_f": np.sqrt(quotient(partial, 1 - partial))}
    intervals = [method.size_interval(model, model.hypotheses[term], test) for term, test in tests.items()]
    limits: Array = np.array(intervals, dtype=float).reshape(-1, 2)
    magnitude = column(effect_sizes.magnitudes(shares["eta2_partial"]))
    terms = column([spell(term) for term in tests])
    return Records({"term": terms, **shares, "ci_low": limits[:, 0], "ci_high": limits[:, 1], "magnitude": magnitude})


def sphericity_table(model: Model) -> Records:
    rows = []
    for term, hypothesis in model.hypotheses.items():
        if len(hypothesis.within) > 1:
            mauchly = (values[0] for values in model.sphericity(hypothesis))
            corrected = (Classical(correction).test(model, hypothesis).p[0] for correction in ("gg", "hf"))
            rows.append((spell(term), *mauchly, *corrected))
    return Records.of(_SPHERICITY, rows)
