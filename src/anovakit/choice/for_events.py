"""The checks and the choice for a yes-or-no outcome or a count."""

import numpy as np
from scipy import special

from ..engines.distributions import f_tail
from ..engines.model import Model
from ..errors import AnovakitError
from ..message import Message, caution, message, statement
from ..methods.generalised import Exact, Generalised, Quasi, Score
from ..methods.method import Method
from .candidates import Candidates
from .check import Check, not_run
from .decision import Decision
from .evidence import Checks
from .rules import LEVEL, Rule

_FEWEST_EXPECTED = 5  # Cochran's (1954) rule
_IN_DOUBT = 0.5  # a dispersion above its expectation, which a finding must then survive
_FEWEST_DF = 3  # to estimate a dispersion from


def decide_for_events(model: Model) -> Decision:
    if model.options.method not in (None, "classical"):
        raise AnovakitError(
            f'`method="{model.options.method}"` is for measurements. Leave it out, or pass family="gaussian".'
        )
    plain = Generalised()
    dispersion = _dispersion(model)
    quasi = Quasi() if dispersion.ran else None
    is_sparse = _fewest_expected(model) < _FEWEST_EXPECTED
    exact = Exact() if model.plan.is_one_way and is_sparse else None
    ordinary = exact or plain
    if is_sparse and not exact and not model.options.method and _is_unconfirmed(model, plain, Score()):
        ordinary = Score()

    rule, method = "default", ordinary
    if model.options.method:
        rule, method = "requested", plain
    elif quasi and dispersion.failed:
        rule, method = "overdispersed", quasi
    elif quasi and dispersion.p[0] < _IN_DOUBT and _is_unconfirmed(model, ordinary, quasi):
        rule, method = "dispersion_in_doubt", quasi
    checks = Checks(_curvature(model, method), [dispersion], [])
    rules = [Rule(rule, "requested" if model.options.method else "ordinary", np.ones(1, dtype=bool))]
    # Once overdispersion is plain, the test that denies it is no rival.
    options = Candidates(method if dispersion.failed and not model.options.method else ordinary, permutation=None)
    return Decision(options, checks, None, rules, [method], {}, np.zeros(1, dtype=int))


def _is_unconfirmed(model: Model, own: Method, other: Method) -> bool:
    alpha = model.options.alpha
    pairs = zip(own.test_terms(model).values(), other.test_terms(model).values(), strict=True)
    return any(one.p[0] < alpha <= two.p[0] for one, two in pairs)


def _fewest_expected(model: Model) -> float:
    """Events or non-events in a cell, were there no effects."""
    _, rates, sizes = Generalised().generalised_fit(model).data
    rate = np.average(rates, weights=sizes)
    if model.plan.covariates:
        sizes = np.bincount(model.study.cell_of_row, sizes)
    return float(sizes.min() * (min(rate, 1 - rate) if model.plan.family == "binomial" else rate))


def _dispersion(model: Model) -> Check:
    fit = Generalised().generalised_fit(model)
    if model.plan.family == "binomial" and (not model.plan.trials or fit.rows[1].max() == 1):
        return not_run("dispersion", "residuals", 1, "single_trials")
    if fit.residual_df < _FEWEST_DF:
        return not_run("dispersion", "residuals", 1, "too_few")
    p = special.chdtrc(fit.residual_df, fit.pearson)
    return Check("dispersion", "residuals", np.array([fit.pearson / fit.residual_df]), np.array([p]), fit.residual_df)


def _curvature(model: Model, method: Generalised) -> list[Check]:
    """Pregibon's (1980) test of the link, by the score of the squared linear predictor."""
    fit = method.generalised_fit(model)
    if model.plan.is_factorial or len(fit.separated):
        return [not_run("curvature", "fitted values", 1, "saturated" if model.plan.is_factorial else "exact_fit")]
    x, y, sizes = fit.data
    predictor = fit.maximum.predictor
    weights = sizes * fit.link.back_slope(predictor)
    squares = np.square(predictor - predictor.mean())
    outside = squares - x @ (fit.spread @ (x.T @ (weights * squares)))
    if not weights @ outside**2 > 1e-9 * (weights @ squares**2):
        return [not_run("curvature", "fitted values", 1, "saturated")]
    score = (sizes * (y - fit.link.back(predictor))) @ outside
    statistic = np.array([score**2 / (weights @ outside**2) / fit.dispersion])
    return [Check("curvature", "fitted values", statistic, f_tail(statistic, 1, fit.df), 1)]


def why_for_events(model: Model, decision: Decision) -> list[Message]:
    method = message(decision.method.title(model))
    (dispersion,) = decision.checks.spread
    facts = {"dispersion": dispersion.statistic[0], "p": dispersion.p[0]}
    if decision.rule.name in ("overdispersed", "dispersion_in_doubt"):
        return [
            statement(
                "chosen.fallback.events", method=method, because=message(f"because.{decision.rule.name}", **facts)
            )
        ]
    if isinstance(decision.method, Exact | Score):
        return [statement("chosen.fallback.events", method=method, because=message("because.sparse"))]
    return [statement(f"chosen.{model.plan.family}", method=method)]


def cautions_for_events(model: Model, decision: Decision) -> list[Message]:
    study = model.study
    separated = Generalised().generalised_fit(model).separated
    cautions = []
    if len(separated):
        cells = np.unique(study.cell_of_row[separated] if model.plan.covariates else separated)
        constant = [cell for cell in cells if model.plan.coded and not study.cells.scatter[0, cell].any()]
        named = [study.cell(model.plan.coded, study.cells.codes[cell]) for cell in constant]
        cautions.append(caution("separation.cells" if named else "separation", cells=named))
    elif not isinstance(decision.method, Exact) and model.plan.terms and _fewest_expected(model) < _FEWEST_EXPECTED:
        cautions.append(caution("sparse"))
    if decision.checks.spread[0].p[0] < LEVEL and not isinstance(decision.method, Quasi):
        cautions.append(caution("overdispersion_ignored", dispersion=decision.checks.spread[0].statistic[0]))
    return cautions
