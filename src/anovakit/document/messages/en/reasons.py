"""Why a test was chosen, the cautions on it, and the checks."""

SENTENCES = {
    # Why this test
    "chosen.requested": '{method!c} was used as requested (method="{name}").',
    "chosen.requested.paper": "{method!c} was used.",
    "chosen.random_terms": "{method!c} was used because the formula has random terms.",
    "chosen.random_terms.paper": "{method!c} was used.",
    "spread.borne": (
        "The variances differ ({evidence}), but the groups are alike in size, and cluster-robust errors confirm "
        "each finding."
    ),
    "chosen.incomplete": "{method!c} was used because it keeps the subjects with incomplete cells.",
    "chosen.incomplete.advice": 'For the complete subjects alone pass missing="drop".',
    "chosen.unstructured": (
        "{method!c} with an unstructured covariance, which needs no sphericity, was used because it keeps the "
        "subjects with incomplete cells."
    ),
    "chosen.unstructured.advice": 'For the complete subjects alone pass missing="drop".',
    "chosen.blocked": "{method!c} was called for because {because}, but cannot be used. {cause}",
    "chosen.fallback": "{method!c} was used because {because}.",
    "chosen.fallback.advice": 'For the ordinary F test pass method="classical".',
    "chosen.instead": "{method!c} was used instead, and may be somewhat liberal.",
    "chosen.default": "{method!c} was used because no check called for another ({evidence:|semicolon 99}).",
    "chosen.spread_passed": (
        "{method!c} was used, since there was no evidence of unequal variances ({evidence:|semicolon 99})."
    ),
    "chosen.plain": "{method!c} was used.",
    "chosen.binomial": "{method!c} was used, since the outcome is yes or no.",
    "chosen.binomial.paper": "{method!c} was used.",
    "chosen.binomial.advice": 'For a linear model pass family="gaussian".',
    "chosen.poisson": "{method!c} was used.",
    "chosen.fallback.events": "{method!c} was used because {because}.",
    "chosen.fallback.events.advice": 'For plain likelihood-ratio tests pass method="classical".',
    "because.overdispersed": (
        "the data were overdispersed, varying {dispersion:2} times as much as the model allows (*p*~{p:check_p})"
    ),
    "because.dispersion_in_doubt": "a finding held only without overdispersion, which was estimated at {dispersion:2}",
    "because.sparse": "under 5 events or non-events were expected in a group",
    "chosen.like": "{method!c} was used, with the defaults of {program}.",
    "chosen.like.paper": "{method!c} was used.",
    "like.spss": "SPSS",
    "like.afex": "R's afex",
    "chosen.fallback.mixed": "{method!c} was used because {because}.",
    "chosen.fallback.mixed.advice": 'For the model\'s own errors pass method="classical".',
    "slope_added": (
        "The effect of {variables:term} differed from {group} to {group} (likelihood-ratio χ²~=~{statistic:2}, "
        "*p*~{p:check_p}), so a random slope for it was added to the model."
    ),
    "slope_added.advice": 'For the model as typed pass method="classical".',
    "slope_added.unconfirmed": (
        "A finding held only if the effect of {variables:term} is the same for every {group}, which is in doubt "
        "(likelihood-ratio χ²~=~{statistic:2}, *p*~{p:check_p}), so a random slope for it was added to the model."
    ),
    "slope_added.unconfirmed.advice": 'For the model as typed pass method="classical".',
    "advice.other_method": 'For {method} pass method="{name}".',
    "because.unequal_spread": "the variances differ ({evidence})",
    "because.unequal_covariances": "the covariances differ ({evidence})",
    "because.not_normal": "the residuals are not normal ({evidence})",
    "because.constant_group": "a group does not vary at all, so the variances cannot be pooled",
    "because.simplified": "the subjects' correlations may not be equal, as the model takes them to be",
    "because.small_groups_vary": (
        "the smaller groups vary more than the larger, so pooling would understate an effect's variance "
        "{inflation:1}-fold"
    ),
    "because.unconfirmed": (
        "a finding of the ordinary test holds only if the variances are equal, and without pooling an effect's "
        "variance is {inflation:1} times as large"
    ),
    "because.unconfirmed.far_rows": (
        "a finding of the classical test rests on a few rows far out on a predictor, and holds only if they vary no "
        "more than the others"
    ),
    "because.unconfirmed.spread": (
        "a finding of the classical test holds only if the variances are equal, and one SD is {ratio:1} times another"
    ),
    "because.autocorrelated": (
        "rows that are neighbours in {name} have like residuals (Durbin-Watson *d*~=~{statistic:2}, *p*~{p:check_p})"
    ),
    "because.unconfirmed_serial": (
        "a finding of the classical test holds only if neighbours in {name} are independent, which is in doubt "
        "(Durbin-Watson *d*~=~{statistic:2}, *p*~{p:check_p})"
    ),
    "centre.medians": "median-centred",
    "centre.means": "mean-centred",
    "evidence.check": "{check}, *p*~{p:check_p}",
    "evidence.passed": "{check} *p*~{p:check_p}",
    "evidence.shape": "skewness {skewness:2}, excess kurtosis {kurtosis:2}",
    "evidence.shapiro": "Shapiro-Wilk, *p*~{p:check_p}; skewness {skewness:2}",
    "evidence.levene": "Levene by {term:spelt}, {centre}, *p*~{p:check_p}",
    "evidence.levene.ratio": (
        "Levene by {term:spelt}, {centre}, *p*~{p:check_p}; largest SD {ratio:1} times the smallest"
    ),
    "obstacle.flat_cells": "There is no variance in {cells:cell|semicolon 6} (one row, or all equal).",
    "obstacle.exact_row": "The model fits row {label} exactly (leverage 1).",
    "obstacle.exact_subject": "The model fits subject {label} exactly (leverage 1).",
    "obstacle.exact_somewhere": "The model fits a row exactly (leverage 1).",
    "obstacle.few_clusters": "There are only {count} clusters.",
    "obstacle.many_columns": "There are too many clusters for so many model columns.",
    "obstacle.single_cluster": "An effect rests on a single cluster.",
    "obstacle.exact_cell": "The model fits {cell:cell} exactly (leverage 1).",
    "obstacle.small_blocks": "There are too few rows a parameter, and a balanced design bears unequal variances well.",
    "obstacle.needs_rows": "Only cell summaries are at hand.",
    "not_normal.kept": "The residuals were not normal ({evidence}); the parametric test was retained.",
    "not_normal.kept_because": (
        "The residuals were not normal ({evidence}); the parametric test was retained, since {why}."
    ),
    "not_ranks.too_few": "ranks lose nearly all their power among so few values",
    "not_ranks.too_many": "the means of so many values are near normal all the same",
    "not_ranks.tied": "many values are tied at one end, where ranks hide how far the others lie",
    "not_ranks.unlike": "a test of ranks would mistake the unequal spread for a difference in level",
    "not_ranks.another_story": "the ranks differ in a way that the means do not",
    "not_ranks.mild": "the departure is too mild to be worth the power that ranks cost",
    "advice.permuted": "A permutation test stands beside it in the sensitivity table.",
    "ranks.exact": "With so few values, *p* is exact and does not come from the χ² distribution.",
    "ranks.permuted": (
        "With so few values, *p* is from {shuffles:count} permutations and does not come from the χ² distribution."
    ),
    "brown_forsythe": (
        "It takes the place of Welch's test, which is liberal or undefined where groups are small, skewed or constant."
    ),
    "box.few_values": (
        "The groups are small for so many df, so {terms:term|and} got Box's approximation, which keeps the variances "
        "unpooled and estimates both df from them."
    ),
    "box.always": (
        "The residuals are skewed or a cell is constant, so {terms:term|and} got Box's approximation, which keeps the "
        "variances unpooled and estimates both df from them."
    ),
    "reweighted": (
        "As in R's car, the Type II test of {terms:term|and} weights the cells by their variances, and can "
        "mistake an interaction for a main effect."
    ),
    "reweighted.paper": "The Type II test of {terms:term|and} weighted the cells by their variances.",
    "reweighted.advice": 'For the classical hypothesis pass df_method="satterthwaite" too.',
    "autocorrelation": "The autocorrelation of neighbours in {name} was estimated by REML as {rho:share}.",
    "panel": (
        "The units were the levels of {unit}. The tests of {terms:term|and} and of the whole model cannot be "
        "clustered by them; these allow for first-order autocorrelation, and are liberal in short series."
    ),
    "few_values.liberal": (
        "The groups are small for so many df, so the test of {terms:term|and} may be far too liberal."
    ),
    "few_values.liberal.advice": 'For a safer one pass method="auto".',
    "kenward_roger": "Kenward-Roger df hold the error rate with few subjects.",
    "kenward_roger.advice": 'For the others pass df_method="satterthwaite".',
    "sphericity.tested": "Mauchly *p*~{p:check_p}; Greenhouse-Geisser ε~=~{epsilon:share}",
    "sphericity.untested": "Mauchly's test could not be computed; Greenhouse-Geisser ε~=~{epsilon:share}",
    "sphericity.kept.requested": "The df of {term:term} were left uncorrected as requested ({evidence}).",
    "sphericity.kept.requested.paper": "The df of {term:term} were left uncorrected ({evidence}).",
    "sphericity.kept.chosen": "The df of {term:term} were left uncorrected ({evidence}).",
    "sphericity.kept.chosen.advice": 'To correct them pass correction="gg".',
    "sphericity.corrected.requested": "The df of {term:term} were corrected by {correction} as requested ({evidence}).",
    "sphericity.corrected.requested.paper": "The df of {term:term} were corrected by {correction} ({evidence}).",
    "sphericity.corrected.chosen": (
        "The df of {term:term} were corrected by {correction} because sphericity is in doubt ({evidence})."
    ),
    "sphericity.corrected.chosen.advice": 'For the uncorrected test pass correction="none".',
    "ss_type.1": "Tests are Type I: each term is adjusted for those typed before it.",
    "ss_type.1.advice": "For an order-free test pass ss_type=2.",
    "ss_type.2": "Tests are Type II: each term is adjusted for all that do not contain it.",
    "ss_type.2.advice": "For the default of SPSS and JASP pass ss_type=3.",
    "ss_type.3": "Tests are Type III: each term is adjusted for all others, with sum coding.",
    "ss_type.3.advice": "For the default of R's car pass ss_type=2.",
    "robust.holds": "The conclusions hold under every other analysis tried ({names:|and 12}).",
    "robust.terms": "Each term's test has the same verdict under every other analysis tried ({names:|and 12}).",
    "robust.pairs": "The pairs depend on the analysis: {count:count} differ here, against {parts:|and}.",
    "robust.pairs.part": "{count:count} under “{name}”",
    "robust.depends": "The conclusion about {terms:term|and} depends on the analysis.",
    #
    # Cautions
    "unequal_slopes": (
        "The slope of {covariate} differs between the groups (*p*~{p:check_p}), so the difference between them "
        "depends on {covariate}."
    ),
    "unequal_slopes.advice": 'To model that, use "{formula}".',
    "great_leverage": (
        "A few observations had great leverage, so the tests of slopes rest on the assumption that these vary no "
        "more than the others."
    ),
    "great_leverage.advice": "Treat a p-value near the threshold as weak evidence.",
    "uncalibrated": (
        "The residuals were skewed and the groups seemed to differ in spread, in which case tests can exceed "
        "their nominal false-positive rate."
    ),
    "uncalibrated.advice": "Treat a p-value near the threshold as weak evidence.",
    "curvature": (
        "The residuals showed curvature (*p*~{p:check_p}), so the model's linear and additive form is in doubt, "
        "and its effects are approximations."
    ),
    "curvature.advice": "Try a transformed outcome, a square or an interaction.",
    "not_additive": (
        "The effects did not simply add up (Tukey's test of additivity, *p*~{p:check_p}), so each is an average "
        "of effects that differ."
    ),
    "not_additive.advice": "Try the interaction, or a transformed outcome.",
    "separation": (
        "The predictors separated the outcomes completely, so the estimates are Firth's finite ones, and their "
        "intervals are rough."
    ),
    "separation.cells": (
        "Every outcome was the same for {cells:cell|semicolon 6}, so the estimates are Firth's finite ones, and "
        "their intervals are rough."
    ),
    "sparse": "Under 5 events or non-events were expected in some cell, so the *p* values are approximate.",
    "overdispersion_ignored": (
        "The data varied {dispersion:2} times as much as the model allows, so its tests may be far too liberal."
    ),
    "linear_probability": "The outcome is yes or no, so this is a linear model for probabilities.",
    "bend": (
        "The relation of {outcome} to {name} showed curvature (*p*~{p:check_p}) that the model leaves out, so its"
        " slope does not describe it fully."
    ),
    "bend.advice": "To fit the curve, add a square, as in I({typed}**2).",
    "autocorrelation_allowed": (
        "The rows are not independent: neighbours in {name} have like residuals (Durbin-Watson *p*~{p:check_p}). "
        "The tests allow for this autocorrelation."
    ),
    "shared_id.part": "the test of {term:term} has *p*~{p:p} in place of *p*~{own_p:p}",
    "shared_id.same": "the test of {term:term} still has *p*~{p:p}",
    "shared_id": (
        "Rows that share a value of {name} resemble each other ({count:count} values, *p*~{p:check_p}), which the"
        " analysis does not allow for. With a random intercept for {name}, {parts:|semicolon}."
    ),
    "shared_id.advice": (
        'To allow for that, add (1|{name}) to the formula; for individuals, anova also takes subject="{name}".'
    ),
    "slope_missing": (
        "The model lacks a random slope that the data call for ({term}, *p*~{p:check_p}), so its tests may be far too "
        "liberal."
    ),
    "slope_missing.advice": 'To have it added, leave method at "auto".',
    "autocorrelation_ignored": (
        "Rows that are neighbours in {name} have like residuals (Durbin-Watson *p*~{p:check_p}), so the tests may be "
        "far too liberal."
    ),
    "autocorrelation_ignored.advice": 'To allow for that, pass method="ar1".',
    "advice.logarithm": (
        "Treat a p-value near the threshold as weak evidence. A transformed outcome, such as its logarithm, often"
        " helps."
    ),
    #
    # Checks
    "check.shapiro": "Shapiro-Wilk",
    "check.shapiro.detail": "normality; skewness {skewness:2}",
    "check.levene": "Levene",
    "check.levene.detail": "equal variances; {centre}",
    "check.breusch_pagan": "Breusch-Pagan",
    "check.breusch_pagan.detail": "constant variance",
    "check.box_m": "Box's M",
    "check.box_m.detail": "equal covariances",
    "check.mauchly": "Mauchly",
    "check.mauchly.detail": "sphericity; ε~=~{epsilon:share}",
    "check.rank_spread": "Spread of ranks",
    "check.rank_spread.detail": "equal spread, for Friedman's test",
    "check.rank_sphericity": "Mauchly on ranks",
    "check.rank_sphericity.detail": "sphericity, for Friedman's test",
    "check.slopes": "Equal slopes",
    "check.slopes.detail": "one slope for all groups",
    "check.curvature": "Curvature",
    "check.curvature.detail": "linear and additive; squared fitted values",
    "check.bend": "Curvature",
    "check.bend.detail": "a straight line; the predictor's square",
    "check.dispersion": "Dispersion",
    "check.dispersion.detail": "Pearson's χ² over its df",
    "skipped.single_trials": "single trials cannot show it",
    "check.independence": "Independence",
    "check.independence.detail": "rows that share it are no more alike than others",
    "check.durbin_watson": "Durbin-Watson",
    "check.durbin_watson.detail": "independence of neighbours",
    "check.spread_within": "Spread within clusters",
    "check.spread_within.detail": "equal variances inside the groups' clusters",
    "check.random_slope": "Random slope",
    "check.random_slope.detail": "one effect for all clusters; likelihood ratio",
    "check.adjusted": "{detail}; p times {count} checks",
    "part.residuals": "residuals",
    "part.subject means": "subject means",
    "part.fitted values": "fitted values",
    "part.design": "design",
    "check_verdict.ok": "ok",
    "check_verdict.violated": "violated",
    "check_verdict.not run": "not run",
    "skipped.needs_rows": "needs the rows",
    "skipped.exact_fit": "the model fits exactly",
    "skipped.too_few": "too few residuals",
    "skipped.too_many": "over {most:count} residuals; skewness {skewness:2}, excess kurtosis {kurtosis:2}",
    "skipped.small_cells": "too few rows a cell",
    "skipped.few_subjects": "too few subjects for so many cells",
    "skipped.no_variation": "too little variation",
    "skipped.saturated": "the model already has every mean",
    "skipped.too_large": "too many terms or crossed groups to refit",
    "skipped.untestable": "cannot be tested; {assumed}",
    "independent.rows": "rows are assumed independent of each other",
    "independent.series": "rows are assumed independent apart from their autocorrelation over {name}",
    "independent.subjects": "subjects are assumed independent of each other",
    "independent.clusters": "rows are assumed independent apart from {groups:|and}",
}
