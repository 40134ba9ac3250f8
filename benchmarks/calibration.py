"""How often the automatic choice rejects a true null hypothesis, beside three other procedures.

    python benchmarks/calibration.py [--samples 10000] [family ...]

It runs the product's own decision code, with the samples as the outcome axis. Each term of a design counts
as one scenario. Beside the families of scenarios.py there are `mixed_models`, `hard` (hard_designs.py) and `ideal`
(ideal_designs.py). What is fitted sample by sample gets a tenth of the samples.
"""

import argparse
import zlib

import hard_designs
import ideal_designs
import numpy as np
import pandas as pd
from scenarios import FAMILIES, Scenario, analyse, cells, measured

import anovakit as ak
from anovakit.choice import rules
from anovakit.choice.decision import Decision
from anovakit.engines.distributions import f_tail
from anovakit.engines.model import Model
from anovakit.formula.terms import spell
from anovakit.methods.classical import Classical


def draw(scenario: Scenario, samples: int, seed: int = 0) -> np.ndarray:
    return scenario.draw(np.random.default_rng([zlib.crc32(scenario.name.encode()), seed]), samples)


def chosen_p(model: Model, decision: Decision, term: tuple[str, ...]) -> np.ndarray:
    p = np.empty(model.outcomes)
    for method, own in decision.outcomes_of_each():
        p[own] = method.test_terms(model)[term].p[own]
    return p


def p_values(model: Model, decision: Decision, term: tuple[str, ...]) -> dict[str, np.ndarray]:
    """Always-robust is Welch, Welch-James or HC3; without groups, Greenhouse-Geisser."""
    hypothesis = model.hypotheses[term]
    ordinary, robust, ranks = decision.candidates.ordinary, decision.candidates.robust, decision.candidates.ranks
    plain, corrected = (Classical(correction).test(model, hypothesis).p for correction in ("none", "gg"))
    wald = f_tail(*robust.fit(model).test(hypothesis)) if robust else corrected
    robust_p = np.where(np.isnan(wald), corrected, wald)
    textbook = plain
    if len(hypothesis.within) > 1:
        textbook = np.where(model.sphericity(hypothesis).p < 0.05, ordinary.test(model, hypothesis).p, plain)
    for check in decision.checks.spread:
        textbook = np.where(check.p < 0.05, robust_p, textbook)
    if ranks:
        textbook = np.where(decision.checks.shape[0].p < 0.05, ranks.test(model, hypothesis).p, textbook)
    # A report cautions its reader where the data are of a known bad kind, or where ranks and means disagree.
    by_ranks = np.array([method.compares == "ranks" for method in decision.methods])[decision.chosen]
    disagree = by_ranks & (np.maximum(corrected, robust_p) >= 0.05)
    warned = rules.uncalibrated(decision.evidence) | disagree
    auto = chosen_p(model, decision, term)
    procedures = {"always F": plain, "textbook": textbook, "always robust": robust_p, "auto": auto}
    return procedures | {"auto, without a caution": np.where(warned, 1, auto)}


def rates(family: str, samples: int, seed: int) -> pd.DataFrame:
    rows = {}
    for scenario in FAMILIES[family]():
        model, decision = analyse(scenario, draw(scenario, samples, seed))
        for term in model.plan.terms:
            rows[f"{scenario.name}: {spell(term)}"] = {
                name: np.mean(p < 0.05) for name, p in p_values(model, decision, term).items()
            }
    return pd.DataFrame(rows).T


def mixed_models(samples: int, seed: int) -> pd.DataFrame:
    rng, rows = np.random.default_rng(seed), {}
    samples //= hard_designs.SLOW_SHARE
    frame = cells((15, 15), a=2).assign(cluster=np.arange(30) // 5)
    for icc in (0.05, 0.2, 0.5):
        y = np.sqrt(icc) * rng.normal(size=(samples, 6)).repeat(5, 1) + np.sqrt(1 - icc) * rng.normal(
            size=(samples, 30)
        )
        rows |= _each(f"6 clusters of 5, ICC {icc}", "~ a + (1|cluster)", frame, y, {})
    for w, shape in ((3, "autoregressive"), (4, "autoregressive"), (4, "growing")):
        scenario = measured((12, 12), w, shape, "normal")
        y = draw(scenario, samples, seed).reshape(samples, 24, w)
        # A fifth drop out, those who started high more often: missing at random, but not completely.
        leaves = rng.random((samples, 24)) < np.where(y[..., 0] > 0, 0.3, 0.1)
        y[leaves[..., None] & (np.arange(w) >= rng.integers(1, w, (samples, 24, 1)))] = np.nan
        name = f"12 a group × {w} {shape}, 20% dropout"
        rows |= _each(name, scenario.formula, scenario.frame, y.reshape(samples, -1), {"subject": "id"})
    return pd.DataFrame(rows).T


def _each(name: str, formula: str, frame: pd.DataFrame, y: np.ndarray, roles: dict) -> dict[str, dict[str, float]]:
    data, found = pd.concat([frame, pd.DataFrame(y.T)], axis=1), {}
    for df_method in ("satterthwaite", "auto") if roles else ("auto",):
        table = ak.anova_many(formula, data, range(len(y)), df_method=df_method, **roles)
        for term, p in table.groupby("term", sort=False)["p"]:
            found.setdefault(f"{name}: {term}", {}).update({df_method: (p < 0.05).mean(), "no fit": p.isna().mean()})
    return found


def hard(samples: int, seed: int) -> pd.DataFrame:
    rows = {}
    for design in hard_designs.designs():
        scenario = design.scenario
        y = draw(scenario, samples // hard_designs.SLOW_SHARE if design.is_slow else samples, seed)
        rows[f"{scenario.formula}: {scenario.name}"] = {"auto": hard_designs.false_positives(design, y, "auto").max()}
    return pd.DataFrame(rows).T


def ideal(samples: int, seed: int) -> pd.DataFrame:
    rows = {}
    reports = samples // hard_designs.SLOW_SHARE
    for family, scenarios in ideal_designs.FAMILIES.items():
        for scenario in scenarios():
            noise = draw(scenario, reports if family == "random_terms" else samples, seed)
            rows[family, scenario.name] = ideal_designs.costs(scenario, noise, reports)
    return pd.DataFrame(rows.values(), pd.MultiIndex.from_tuples(rows))


IN_FULL = {"mixed_models": mixed_models, "hard": hard, "ideal": ideal}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("families", nargs="*", default=[*FAMILIES, *IN_FULL])
    parser.add_argument("--samples", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    for family in arguments.families:
        if family in IN_FULL:
            print(f"\n{family}\n{IN_FULL[family](arguments.samples, arguments.seed).round(3).to_string()}", flush=True)
            continue
        table = rates(family, arguments.samples, arguments.seed)
        summary = {"worst": table.max(), "over .075": (table > 0.075).sum(), "mean": table.mean()}
        print(f"\n{family}: {len(table)} scenarios\n{pd.DataFrame(summary).round(3).to_string()}")
        if family != "one_way_power":
            print(table.nlargest(4, "auto").round(3).to_string(), flush=True)


if __name__ == "__main__":
    main()
