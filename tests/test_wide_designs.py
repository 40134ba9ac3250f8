"""Designs with many factors or levels, against statsmodels on the raw rows."""

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from statsmodels.stats.anova import anova_lm
from support import close

import anovakit as ak


def test_cells_with_fewer_rows_than_covariates():
    rng = np.random.default_rng(0)
    data = pd.DataFrame({name: rng.choice(list("pqrs"), 3000) for name in "abcde"})
    data = data.assign(**{f"x{i}": rng.normal(100 * i, 1, 3000) for i in range(8)}, y=rng.normal(size=3000))
    formula = "y ~ a * x0 + " + " + ".join(data.columns[1:-1])
    report = ak.regress(formula, data, method="classical")
    fit = smf.ols(formula, data).fit()
    close(report.table["statistic"], anova_lm(fit, typ=2).loc[report.table["term"], "F"], rtol=1e-6)
    close(report.influence()["leverage"], fit.get_influence().hat_matrix_diag, rtol=1e-6)
    wider = smf.ols(f"{formula} + (a + b + c + d + e):x7", data).fit()
    check = report.assumptions.query("check == 'slopes' and term == 'x7'")
    close(check[["statistic", "df1"]].iloc[0], anova_lm(fit, wider).loc[1, ["F", "df_diff"]], rtol=1e-6)


def test_many_unbalanced_levels_with_their_interaction():
    rng = np.random.default_rng(1)
    variety, site, _ = np.indices((70, 4, 2)).reshape(3, -1)
    data = pd.DataFrame({"variety": variety, "site": site}).astype("category").iloc[np.r_[0:560, rng.choice(560, 90)]]
    data = data.assign(y=rng.normal(1e4, size=len(data)))
    for formula in ("y ~ variety * site", "y ~ variety + site"):
        table = ak.anova(formula, data, method="classical").table
        close(table["statistic"], anova_lm(smf.ols(formula, data).fit(), typ=2).loc[table["term"], "F"], rtol=1e-7)
