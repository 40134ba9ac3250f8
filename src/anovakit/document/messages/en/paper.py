"""The methods section, the manuscript, and the follow-ups that were asked for."""

SENTENCES = {
    # Methods
    "methods.design": "The data were analysed by {design}, with α~=~{alpha:alpha}.",
    "design.mixed_model.paper": "a linear mixed model",
    "design.mixed_model.repeated.paper": "a mixed model for repeated measures",
    "design.one_sample.paper": "a one-sample *t* test",
    "spread.borne.paper": (
        "The variances differed ({evidence}), but the groups were alike in size, and cluster-robust errors "
        "confirmed each finding."
    ),
    "because.unequal_spread.paper": "the variances differed ({evidence})",
    "because.unequal_covariances.paper": "the covariances differed ({evidence})",
    "because.not_normal.paper": "the residuals were not normal ({evidence})",
    "count.in_levels.paper": "{total}, in groups of {sizes}",
    "outline.paper": "The outcome was {outcome}, and the model included {roles:|and 2000}. There were {size}.",
    "outline.bare.paper": "The outcome was {outcome}. There were {size}.",
    "role.factor.paper": "{name} ({levels:|comma 12})",
    "role.between.paper": "the between-subjects factor {name} ({levels:|comma 12})",
    "role.within.paper": "the within-subjects factor {name} ({levels:|comma 12})",
    "role.covariates.paper": "the {names:?covariate/covariates} {names:|and 99}",
    "role.predictors.paper": "{names:|and 99}",
    "role.random.paper": "a random {effects:|and} for each {group}",
    "count.rows.paper": "{count:count} {count:?observation/observations}",
    "count.subjects.paper": "{count:count} {count:?subject/subjects}",
    "count.clustered.paper": "{count:count} observations from {groups:|and}",
    "count.clusters.paper": "{number:count} levels of {group} ({sizes} observations each)",
    "count.clusters.incomplete.paper": (
        "{number:count} levels of {group} ({sizes} observations each; {incomplete:count} incomplete)"
    ),
    "rows_dropped.paper": (
        "Of {total:count} observations, {count:count} {count:?was/were} excluded for a missing value "
        "({by:as.rows_dropped.by|and})."
    ),
    "subjects_dropped.paper": (
        "Of {total:count} subjects, {ids:count} had incomplete data and {ids:?was/were} excluded."
    ),
    "attrition.paper": (
        "Of {total:count} subjects, {ids:count} had incomplete data. All observed values were analysed, on the "
        "assumption that values were missing at random."
    ),
    "outliers.rows.paper": (
        "The analysis kept {labels:count} outlying {labels:?observation/observations} (by studentized residuals, "
        "with Bonferroni's adjustment)."
    ),
    "outliers.subjects.paper": (
        "The analysis kept {labels:count} outlying {labels:?subject/subjects} (by studentized residuals, with "
        "Bonferroni's adjustment)."
    ),
    "independent.rows.paper": "observations were assumed to be independent",
    "independent.series.paper": (
        "observations were assumed to be independent apart from their autocorrelation over {name}"
    ),
    "independent.subjects.paper": "subjects were assumed to be independent",
    "independent.clusters.paper": "observations were assumed to be independent apart from {groups:|and}",
    "ss_type.1.paper": "Terms were tested in sequence (Type I).",
    "ss_type.2.paper": "Terms were tested by Type II hypotheses.",
    "ss_type.3.paper": "Terms were tested by Type III hypotheses.",
    "methods.checks": "The data were checked for {checks:|and 20}.",
    "methods.check.shapiro": "normality (Shapiro-Wilk test)",
    "methods.check.levene": "equal variances (Levene's test)",
    "methods.check.breusch_pagan": "constant variance (Breusch-Pagan test)",
    "methods.check.box_m": "equal covariances (Box's *M*)",
    "methods.check.mauchly": "sphericity (Mauchly's test)",
    "methods.check.rank_spread": "equal spread of ranks",
    "methods.check.rank_sphericity": "sphericity of ranks",
    "methods.check.slopes": "equal slopes",
    "methods.check.curvature": "curvature of the residuals",
    "methods.check.bend": "linearity in each predictor",
    "methods.check.dispersion": "overdispersion",
    "methods.check.independence": "clustering",
    "methods.check.durbin_watson": "autocorrelation (Durbin-Watson test)",
    "methods.check.spread_within": "equal variances within clusters",
    "methods.check.random_slope": "the need for random slopes",
    "methods.independence": "{assumed!c}.",
    "methods.pairs": "Levels were compared by {procedures:|and}.",
    "methods.software": "The software was anovakit {version} on Python {python}, with {packages:|and}.",
    #
    # The manuscript
    "heading.method": "Method",
    "heading.results": "Results",
    "heading.appendix": "Appendix",
    "call_out.descriptives": "Table~{number:|and} gives the descriptive statistics.",
    "call_out.tests": "Table~{number:|and} gives the test of each term.",
    "call_out.coefficients": "Table~{number:|and} gives the coefficients.",
    "call_out.means": "{number:?Table/Tables}~{number:|and 99} {number:?gives/give} the model's estimates.",
    "call_out.visits": "Table~{number:|and} compares the groups at each measurement.",
    "call_out.pairs": "{number:?Table/Tables}~{number:|and 99} {number:?gives/give} the pairwise comparisons.",
    "call_out.figure": "The results are shown in Figure~{number}.",
    "head.mean.paper": "*M*",
    "head.median.paper": "*Mdn*",
    "head.df1.paper": "*df*<sub>1</sub>",
    "head.df2.paper": "*df*<sub>2</sub>",
    "table.tests": "Tests of the effects on {outcome}",
    "table.pairs.paper": "Pairwise comparisons of {outcome} by {factors:term}",
    "table.pairs.within.paper": "Comparisons of {outcome} by {factors:term} at each level of {by:|and}",
    "table.descriptives.paper": "Descriptive statistics for {outcome}",
    "table.cut.paper": "The first {shown:count} of {total:count} rows.",
    "table.sensitivity.note.paper": "",
    "table.components.unstructured.paper": "Marginal *R*²~=~{r2_marginal:share}.",
    #
    # Follow-ups that were asked for
    "term": "{term:spelt}",
    "factors": "{names:|and}",
    "cell.intercept": "Intercept",
    "head.standardized": "β",
    "head.inflation": "VIF",
    "table.coefficients.refit": (
        "In an interaction, a variable's *b* holds where its partner is 0, and its β where a numeric partner is "
        "at its mean."
    ),
    "methods.interactions": "The model had the {terms:term|and 20} {terms:?interaction/interactions}.",
    "methods.less_biased": (
        "Where many degrees of freedom inflate η²<sub>p</sub>, the less biased ε²<sub>p</sub> is given in the text."
    ),
    "slope.standardized": "{slope}, *t*({df:df})~=~{t:2}, β~=~{beta:share}",
    "slopes.only": "{slope:amount}, {confidence} CI [{ci_low:amount},~{ci_high:amount}], {test}",
    "table.mean": "Estimated mean of {outcome}",
    "table.letters": "Levels that share a letter do not differ significantly.",
    "head.letters": "Letters",
    "head.p_margin": "Margin *p*",
    "size.g": "*g*",
    "degree.cubic": "cubic",
    "degree.quartic": "quartic",
    "degree.quintic": "quintic",
    "degree.sextic": "sextic",
    "amount.estimate": "estimate~=~{value:amount}",
    "head.asked.contrast": "Contrast",
    "head.asked.trend": "Trend",
    "head.asked.coefficient": "Term",
    "head.asked.slope_pair": "Comparison",
    "table.asked.contrast": "Contrasts of {outcome} by {variable}",
    "table.asked.trend": "Trend of {outcome} over {variable}",
    "table.asked.coefficient": "Coefficients for {outcome}",
    "table.asked.slope_pair": "Differences in the slope of {outcome} on {variable}",
    "asked.claim.contrast": "the contrast “{name}” in {outcome}",
    "asked.claim.trend": "the {name} trend of {outcome} over {variable}",
    "asked.claim.coefficient": "the coefficient of {name}",
    "asked.claim.slope_pair": "the difference in the slope of {variable}, {name},",
    "asked.less": "{a:named} - {b:named}",
    "asked.finding": "{claim} was {verdict}, {parts:|comma}",
    "asked.untested": "{claim} was not estimable",
    "asked.pair": "{outcome} was {higher:?higher/lower} {a:where} than {b:where}, {parts:|comma}",
    "asked.pair.neutral": "{outcome} did not differ significantly between {a:named} and {b:named}, {parts:|comma}",
    "asked.pair.one_sided": (
        "{outcome} was not significantly {higher:?higher/lower} {a:where} than {b:where}, {parts:|comma}"
    ),
    "asked.pair.untested": "{a:named} could not be compared with {b:named}",
    "asked.null": "the difference from {null:g} was {verdict}, {test}",
    "asked.size": "{name}~=~{value:2}",
    "asked.adjusted_p": "adjusted *p*~{p:p}",
    "asked.p_margin": "against the margin *p*~{p:p}",
    "asked.more": "The table has {count:count} more {count:?row/rows}.",
    "asked.ratios": "Estimates are ratios.",
    "asked.one_sided": "Tests were one-sided, for a {greater:?higher/lower} value.",
    "asked.equivalence": "Equivalence was tested by two one-sided tests, with a margin of {margin:g}.",
    "asked.inferiority": "Non-inferiority was tested with a margin of {margin:g}.",
    "asked.over_all": "All the comparisons were adjusted as one family.",
    "asked.holm": "*p* is adjusted by Holm's method.",
    "asked.adjusted": "The *p* values were adjusted by {procedure} method.",
    "asked.bonferroni.name": "Bonferroni's",
    "asked.sidak.name": "Šidák's",
    "asked.holm.name": "Holm's",
    "asked.fdr_bh.name": "Benjamini and Hochberg's",
    "asked.scheffe.name": "Scheffé's",
    "asked.tukey.name": "Tukey's",
    "asked.games-howell.name": "the Games-Howell",
}
