"""The sentences and tables of a report."""

SENTENCES = {
    # Grammar
    "join.and": ", ",
    "join.and.last": " and ",
    "join.comma": ", ",
    "join.semicolon": "; ",
    "join.or_with": "; or with ",
    "join.times": " × ",
    "join.more": " and {count:count} more",
    "named_level": "{factor}~=~{level}",
    "where": "for {level}",
    "where.time": "at {level}",
    "where.number": "at {factor}~{level}",
    "where.code": "for {factor}~{level}",
    "where.value": "at {factor}~=~{level}",
    "where.named": "for {factor}~=~{level}",
    "where.before": "before",
    "where.after": "after",
    "named.number": "{factor}~{level}",
    "sentence": "{sentence!c}.",
    "within": "{cell!c:where}, {sentence}.",
    "at_mean": "{name} ({value:amount})",
    "at_means": "At the mean {point:|and}, {sentence}.",
    "span.one": "{least:count}",
    "span.range": "{least:count} to {most:count}",
    "caption.note": "Note.",
    "caption.caution": "Caution.",
    "caption.table": "Table",
    "caption.figure": "Figure",
    #
    # Headings, and the names of designs
    "title": "{design!c}: {formula}",
    "heading.result": "Result",
    "heading.why": "Why this test",
    "heading.follow_ups": "Follow-ups",
    "heading.details": "Details",
    "heading.checks": "Checks",
    "heading.notes": "Notes",
    "design.regression": "linear regression",
    "design.binomial": "logistic regression",
    "design.poisson": "Poisson regression",
    "design.one_sample": "one-sample t test",
    "design.mixed_model": "linear mixed model",
    "design.mixed_model.repeated": "mixed model for repeated measures",
    "design.between": "{ways} {analysis}",
    "design.blocked": "{ways} {analysis}, adjusted for {blocks:|and}",
    "design.within": "{ways} repeated-measures {analysis}",
    "design.mixed": "{ways} mixed {analysis}",
    "design.anova": "ANOVA",
    "design.ancova": "ANCOVA",
    "ways.1": "one-way",
    "ways.2": "two-way",
    "ways.3": "three-way",
    "ways.4": "four-way",
    "ways.many": "{count}-way",
    #
    # The design, read back
    "outline": "The outcome is {outcome}; {roles:|semicolon 2000}. *N*~=~{size}.",
    "outline.bare": "The outcome is {outcome}. *N*~=~{size}.",
    "role.factor": "{name} is a factor with {levels:count} levels ({levels:|comma 6})",
    "role.between": "{name} is a between-subject factor with {levels:count} levels ({levels:|comma 6})",
    "role.within": "{name} is a within-subject factor with {levels:count} levels ({levels:|comma 6})",
    "role.covariates": "{names:|and} {names:?is a covariate/are covariates}",
    "role.predictors": "{names:|and} {names:?is a numeric predictor/are numeric predictors}",
    "role.random": "each {group} has a random {effects:|and}",
    "role.random.intercept": "intercept",
    "role.random.slope": "slope of {name}",
    "count.rows": "{count:count} {count:?row/rows}",
    "count.subjects": "{count:count} {count:?subject/subjects}",
    "count.values": "{count:count} {count:?value/values} from {subjects:count} {subjects:?subject/subjects}",
    "count.in_groups": "{total}, {sizes} in each group",
    "count.in_levels": "{total}, {sizes} in each group of a term",
    "count.in_cells": "{total}, {sizes} in each cell",
    "count.clustered": "{count:count} rows from {groups:|and}",
    "count.clusters": "{number:count} levels of {group} ({sizes} rows each)",
    "count.clusters.incomplete": (
        "{number:count} levels of {group} ({sizes} rows each; {incomplete:count} {incomplete:?is/are} incomplete)"
    ),
    #
    # Methods: the name in a sentence, the title of its table, a note under that, where its fractional df come
    # from, and how it differs as a rival
    "method.classical": "the classical F test",
    "method.classical.title": "Classical F test",
    "method.classical.t": "Student's *t* test",
    "method.classical.t.title": "Classical F test",
    "method.classical.paired": "the paired *t* test",
    "method.classical.paired.title": "Classical F test",
    "method.classical.one_sample": "the one-sample *t* test",
    "rival.classical": "pools the variances",
    "method.welch": "Welch's ANOVA",
    "method.welch.title": "Welch's ANOVA",
    "method.welch.note": "η²<sub>p</sub> is that of this *F* on the ordinary df.",
    "method.welch.df": "Its error df are estimated from the groups' variances, and so need not be whole.",
    "method.welch.t": "Welch's *t* test",
    "method.welch.t.title": "Welch's test",
    "method.welch.t.df": "Its df are estimated from the groups' variances, and so need not be whole.",
    "method.welch.brown_forsythe": "the Brown-Forsythe test",
    "method.welch.brown_forsythe.title": "Brown-Forsythe test",
    "method.welch.brown_forsythe.note": "η²<sub>p</sub> is that of this *F* on the ordinary df.",
    "method.welch.brown_forsythe.df": (
        "Both its df are estimated from the groups' variances, the first by Mehrotra's correction, and so need not "
        "be whole."
    ),
    "method.welch.james.df": "Its df are estimated from the cells' variances, and so need not be whole.",
    "method.welch.james": "the Welch-James test",
    "method.welch.james.title": "Welch-James test",
    "method.welch.james.note": "η²<sub>p</sub> is that of this *F* on the ordinary df.",
    "rival.welch": "lets each group have its own variance",
    "method.hc3": "the F test with HC3 robust errors",
    "method.hc3.title": "F test with HC3 robust errors",
    "method.hc3.note": "η²<sub>p</sub> is that of this *F* on the ordinary df.",
    "method.hc3.small_sample": "the F test with HC3 robust errors",
    "method.hc3.small_sample.title": "F test with HC3 robust errors and small-sample df",
    "method.hc3.small_sample.note": "η²<sub>p</sub> is that of this *F* on the ordinary df.",
    "method.hc3.small_sample.df": (
        "Its df are Bell and McCaffrey's small-sample ones, which count how many rows an effect rests on, and so "
        "need not be whole."
    ),
    "method.cr2": "the F test with errors clustered by subject (CR2)",
    "method.cr2.title": "F test with errors clustered by subject (CR2)",
    "method.cr2.note": "η²<sub>p</sub> is that of this *F* on the ordinary df.",
    "method.cr2.df": (
        "Its df are Bell and McCaffrey's small-sample ones, which count how many subjects an effect rests on, and "
        "so need not be whole."
    ),
    "method.cr2.mixed": "a linear mixed model (REML) with cluster-robust errors (CR2)",
    "method.cr2.mixed.title": "Linear mixed model (REML) with cluster-robust errors (CR2)",
    "method.cr2.mixed.df": (
        "Its df are Bell and McCaffrey's small-sample ones, which count how many clusters an effect rests on, and "
        "so need not be whole."
    ),
    "rival.cr2": "lets each subject or cluster have its own variances",
    "rival.mixed": "takes the model's variances as they are",
    "method.ar1": "the F test with errors that allow for first-order autocorrelation",
    "method.ar1.title": "F test with AR(1) errors",
    "method.ar1.note": "η²<sub>p</sub> is that of this *F* on the ordinary df.",
    "method.ar1.df": (
        "Its df are Satterthwaite's, which allow for the autocorrelation being estimated, and so need not be whole."
    ),
    "rival.hc3": "lets the variance differ from row to row",
    "method.kruskal": "the Kruskal-Wallis test",
    "method.kruskal.title": "Kruskal-Wallis test",
    "method.kruskal.note": "ε² = *H* / (*N* - 1).",
    "rival.kruskal": "compares ranks, not means",
    "method.friedman": "Friedman's test",
    "method.friedman.title": "Friedman's test",
    "method.friedman.note": "*W* is Kendall's, χ² / (*N* df).",
    "rival.friedman": "compares ranks, not means",
    "method.permutation": "the Freedman-Lane permutation test",
    "method.permutation.title": "Freedman-Lane permutation test",
    "rival.permutation": "does not assume normal errors",
    "method.mixed": "a linear mixed model (REML, Satterthwaite df)",
    "method.mixed.title": "Linear mixed model (REML, Satterthwaite df)",
    "method.mixed.kenward_roger": "a linear mixed model (REML, Kenward-Roger df)",
    "method.mixed.kenward_roger.title": "Linear mixed model (REML, Kenward-Roger df)",
    "method.glm.binomial": "logistic regression with likelihood-ratio tests",
    "method.glm.binomial.title": "Likelihood-ratio tests",
    "method.glm.binomial.note": "*w* = √(χ² / *N*).",
    "method.glm.poisson": "Poisson regression with likelihood-ratio tests",
    "method.glm.poisson.title": "Likelihood-ratio tests",
    "method.glm.poisson.note": "*w* = √(χ² / events).",
    "method.quasi.binomial": "logistic regression with quasi-likelihood *F* tests",
    "method.quasi.binomial.title": "Quasi-likelihood F tests",
    "method.quasi.poisson": "Poisson regression with quasi-likelihood *F* tests",
    "method.quasi.poisson.title": "Quasi-likelihood F tests",
    "method.exact.binomial": "Fisher's exact test",
    "method.exact.binomial.title": "Fisher's exact test",
    "method.exact.binomial.note": "χ² is the likelihood ratio; *p* is exact.",
    "method.exact.poisson": "the exact test of equal rates",
    "method.exact.poisson.title": "Exact test of equal rates",
    "method.exact.poisson.note": "χ² is the likelihood ratio; *p* is exact.",
    "method.score.binomial": "logistic regression with score tests",
    "method.score.binomial.title": "Score tests",
    "method.score.poisson": "Poisson regression with score tests",
    "method.score.poisson.title": "Score tests",
    "rival.glm": "allows for no overdispersion",
    "rival.exact": "allows for no overdispersion",
    "rival.score": "allows for no overdispersion",
    "analysis.score": "the score test",
    "analysis.glm": "the likelihood-ratio test",
    "analysis.exact": "the exact test",
    "analysis.classical": "the classical test",
    "analysis.welch": "unpooled variances",
    "analysis.hc3": "HC3 errors",
    "analysis.cr2": "clustered errors",
    "analysis.mixed": "model-based errors",
    "analysis.kruskal": "Kruskal-Wallis",
    "analysis.friedman": "Friedman",
    "analysis.permutation": "permutation",
    "analysis.uncorrected": "uncorrected df",
    "analysis.gg": "Greenhouse-Geisser",
    "analysis.hf": "Huynh-Feldt",
    "analysis.type 2": "Type II",
    "analysis.type 3": "Type III",
    "analysis.complete cases": "complete cases",
    "analysis.without outliers": "without outliers",
    "correction.none": "",
    "correction.gg": "Greenhouse-Geisser",
    "correction.hf": "Huynh-Feldt",
    "correction.box": "Box",
    #
    # Statistics
    "test.F": "*F*({df1:df},~{df2:df})~=~{statistic:2}, *p*~{p:p}",
    "test.t": "*t*({df:df})~=~{statistic:2}, *p*~{p:p}",
    "test.z": "*z*~=~{statistic:2}, *p*~{p:p}",
    "test.H": "*H*({df1:df})~=~{statistic:2}, *p*~{p:p}",
    "test.chi2": "χ²({df1:df})~=~{statistic:2}, *p*~{p:p}",
    "test.permuted_F": "*F*~=~{statistic:2}, permutation *p*~{p:p}",
    "test.H.exact": "*H*({df1:df})~=~{statistic:2}, exact *p*~{p:p}",
    "test.H.permuted": "*H*({df1:df})~=~{statistic:2}, permutation *p*~{p:p}",
    "test.chi2.exact": "χ²({df1:df})~=~{statistic:2}, exact *p*~{p:p}",
    "test.chi2.permuted": "χ²({df1:df})~=~{statistic:2}, permutation *p*~{p:p}",
    "symbol.F": "*F*",
    "symbol.H": "*H*",
    "symbol.chi2": "χ²",
    "symbol.permuted_F": "*F*",
    "size": "{name}~=~{value:share_amount}",
    "size.tiny": "{name}~<~.01",
    "size.in_sds": "{name}~=~{value:2}, {confidence} CI [{low:2},~{high:2}]",
    "size.d": "*d*",
    "size.dz": "*d*<sub>z</sub>",
    "size.cohens_w": "*w*",
    "size.w": "{name}~=~{value:amount}",
    "size.w.interval": "{name}~=~{value:amount}, {size_confidence} CI [{low:amount},~{high:amount}]",
    "size.interval": "{name}~=~{value:share_amount}, {size_confidence} CI [{low:share_amount},~{high:share_amount}]",
    "size.approximate": (
        "{name}~=~{value:share_amount}, approximate {size_confidence} CI [{low:share_amount},~{high:share_amount}]"
    ),
    "size.epsilon2_partial": "ε²<sub>p</sub>",
    "amount.interval": "{amount}, {confidence} CI [{low:amount},~{high:amount}]",
    "amount.b": "*b*~=~{value:amount}",
    "amount.difference": "difference~=~{value:amount}",
    "amount.bare": "{value:amount}",
    "amount.ratio": "ratio~=~{value:amount}",
    "amount.binomial": "*OR*~=~{value:amount}",
    "amount.poisson": "rate ratio~=~{value:amount}",
    "amount.binomial.difference": "risk difference~=~{value:amount}",
    "amount.poisson.difference": "rate difference~=~{value:amount}",
    "measure.gaussian": "mean {outcome}",
    "measure.binomial": "the probability",
    "measure.poisson": "the rate",
    "size.eta2": "η²",
    "size.eta2_partial": "η²<sub>p</sub>",
    "size.eta2_generalized": "η²<sub>G</sub>",
    "size.omega2": "ω²",
    "size.omega2_partial": "ω²<sub>p</sub>",
    "size.epsilon2": "ε²",
    "size.kendall_w": "*W*",
    "verdict": "{significant:?statistically significant/not statistically significant}",
    "verdict.corrected": (
        "{significant:?statistically significant/not statistically significant} ({correction} corrected)"
    ),
    "verdict.box": ("{significant:?statistically significant/not statistically significant} (by Box's approximation)"),
    #
    # What was found
    "used": "{method!c} was used.",
    "finding": "{claim!c} was {verdict}, {test}, {size}.",
    "finding.at_means": "At the mean {point:|and}, {claim} was {verdict}, {test}, {size}.",
    "finding.at_zero": "Where {covariates:|and} {covariates:?is/are} 0, {claim} was {verdict}, {test}, {size}.",
    "finding.untested": "The effect of {term:term} was not estimable, and so was not tested.",
    "claim.effect": "the effect of {term:term} on {outcome}",
    "claim.association": "the association of {term:term} with {outcome}",
    "claim.curve": "the curve of {outcome} on {term:term}",
    "claim.interaction": "the {term:term} interaction",
    "claim.combined": "the combined effect of {term:|and}, with their interaction,",
    "claim.nested": "the effect of {inner} within {parents:|and}",
    "claim.zero": "the departure of the means of {term:term} from zero",
    "claim.ranks": "the difference in the ranks of {outcome} between levels of {term:term}",
    "slope.plain": "The slope was {rises:?positive/negative}, {slope}.",
    "slope.overall": "Overall, the slope was {rises:?positive/negative}, {slope}.",
    "slope.here": "There the slope was {rises:?positive/negative}, {slope}.",
    "slope.neutral": "The slope was {slope}.",
    "curve.slope": "At the mean {point:|and}, the slope was {rises:?positive/negative}, {slope}.",
    "curve.slope.neutral": "At the mean {point:|and}, the slope was {slope}.",
    "curve.bend": "The curve {significant:?departed/did not depart} significantly from a straight line, {test}.",
    "curve.turns": "It had {turns:|and}.",
    "curve.peak": "a maximum near {name}~=~{value:.3g}",
    "curve.trough": "a minimum near {name}~=~{value:.3g}",
    "difference.plain": "On average, {outcome} was higher {higher} than {lower}, {amount}.",
    "difference.overall": "Overall, {outcome} was higher {higher} than {lower}, {amount}.",
    "difference.here": "There, {outcome} was higher {higher} than {lower}, {amount}.",
    "difference.neutral": "The difference in {outcome}, {higher:named} less {lower:named}, was {amount}.",
    "difference.ratio": "The geometric mean of {outcome} was higher {higher} than {lower}, {amount}.",
    "difference.ratio.neutral": "The geometric mean {higher} was compared with that {lower}, {amount}.",
    "one_sample": (
        "Mean {outcome} was {mean:amount} (*SD*~=~{sd:amount}), {confidence} CI "
        "[{ci_low:amount},~{ci_high:amount}]. Its difference from 0 was {verdict}, {test}, *d*~=~{d:2}."
    ),
    "one_sample.advice": "To test another value, call means(null=...).",
    "difference.mean": "mean {outcome} was higher {higher} than {lower}, {amount}",
    "difference.marginal_mean": "the marginal mean of {outcome} was higher {higher} than {lower}, {amount}",
    "difference.adjusted_mean": "the adjusted mean of {outcome} was higher {higher} than {lower}, {amount}",
    "difference.median": "ranks were higher {higher} than {lower}",
    "difference.mean_rank": "ranks were higher {higher} than {lower}",
    "side": "{level:where}",
    "side.mean": "{level:where} (*M*~=~{centre:amount}, *SD*~=~{spread:amount})",
    "side.marginal_mean": "{level:where} (*M*~=~{centre:amount}, *SE*~=~{spread:amount})",
    "side.adjusted_mean": "{level:where} (*M*~=~{centre:amount}, *SE*~=~{spread:amount})",
    "side.median": "{level:where} (*Mdn*~=~{centre:amount})",
    "side.mean_rank": "{level:where} (mean rank~=~{centre:2})",
    "listed.part": "{centre:amount} {cell:where}",
    "listed.mean": "mean {outcome} was {parts:|and}",
    "listed.mean.part": "{centre:amount} (*SD*~=~{spread:amount}) {cell:where}",
    "listed.marginal_mean": "the marginal mean of {outcome} was {parts:|and}",
    "listed.marginal_mean.part": "{centre:amount} (*SE*~=~{spread:amount}) {cell:where}",
    "listed.adjusted_mean": "the adjusted mean of {outcome} was {parts:|and}",
    "listed.adjusted_mean.part": "{centre:amount} (*SE*~=~{spread:amount}) {cell:where}",
    "listed.median": "median {outcome} was {parts:|and}",
    "listed.mean_rank": "the mean rank was {parts:|and}",
    "listed.back_transformed": "the back-transformed mean of {outcome} was {parts:|and}",
    "listed.back_transformed.part": "{centre:amount} ({confidence} CI [{low:amount},~{high:amount}]) {cell:where}",
    "overall.clusters": (
        "The intraclass correlation was {icc:share}; marginal *R*²~=~{r2_marginal:share}, "
        "conditional *R*²~=~{r2_conditional:share}."
    ),
    "overall": "The model explained {percent:1}% of the variation in {outcome}, {statistics:|comma}.",
    "overall.uncentred": (
        "The model explained {percent:1}% of the variation in {outcome} about zero (uncentred), {statistics:|comma}."
    ),
    "overall.box": "{test} (by Box's approximation, which estimates both df from the unpooled variances)",
    "dissent": (
        "However, it was {significant:?statistically significant/not statistically significant} {parts:|semicolon}."
    ),
    "dissent.method": "by {method}, which {difference}, {test}",
    "dissent.uncorrected": "without a correction for sphericity, {test}",
    "dissent.gg": "with the Greenhouse-Geisser correction, {test}",
    "dissent.hf": "with the Huynh-Feldt correction, {test}",
    "dissent.type 2": "with Type II sums of squares, which weight the cells by their size, {test}",
    "dissent.type 3": "with Type III sums of squares, which weight the cells equally, {test}",
    "dissent.complete cases": "among the complete subjects, {test}",
    "dissent.without outliers": "without the outlying or influential observations, {test}",
    "overall.r2": "*R*²~=~{r2:share_amount}, adjusted *R*²~=~{r2_adjusted:share_amount}",
    #
    # Follow-ups
    "procedure.tukey": "Tukey's test",
    "procedure.games-howell": "the Games-Howell test",
    "procedure.dunn": "Dunn's test with Holm's adjustment",
    "procedure.wilcoxon": "Wilcoxon signed-rank tests with Holm's adjustment",
    "procedure.holm": "t tests with Holm's adjustment",
    "procedure.dunnett": "Dunnett's test",
    "procedure.scheffe": "Scheffé's method",
    "procedure.bonferroni": "Bonferroni's adjustment",
    "procedure.sidak": "Šidák's adjustment",
    "procedure.fdr_bh": "Benjamini and Hochberg's adjustment",
    "procedure.none": "unadjusted tests",
    "procedure.lsd": "Fisher's least significant difference",
    "procedure.duncan": "Duncan's multiple range test",
    "procedure.dunnett-t3": "Dunnett's T3",
    "pairs.none": "By {procedure}, no single pair of levels of {factor:term} differed significantly.",
    "pairs.none.within": (
        "By {procedure}, no pair of levels of {factor:term} differed significantly at any one level of {by:|and}."
    ),
    "pairs.at_means": "The levels were compared at the mean {point:|and}.",
    "pairs.by": "Pairs were compared by {procedure} at each level of {by:|and}.",
    "pairs.means.within": "{cell!c:where}, {outcome} was higher {pairs:|semicolon 99}.",
    "pairs.ranks.within": "{cell!c:where}, the ranks of {outcome} were higher {pairs:|semicolon 99}.",
    "pairs.means": "By {procedure}, {outcome} was higher {pairs:|semicolon 99}.",
    "pairs.ranks": "By {procedure}, the ranks of {outcome} were higher {pairs:|semicolon 99}.",
    "pair.means": (
        "{higher:where} than {lower:where} (difference~=~{difference:amount}, {confidence} CI "
        "[{low:amount},~{high:amount}], adjusted *p*~{p:p}, *d*~=~{size:2})"
    ),
    "pair.ranks": "{higher:where} than {lower:where} (adjusted *p*~{p:p}, *r*~=~{size:share})",
    "pair.ratios": (
        "{higher:where} than {lower:where} (ratio~=~{difference:2}, {confidence} CI [{low:2},~{high:2}], adjusted"
        " *p*~{p:p})"
    ),
    "only_pair.ratios": "ratio~=~{difference:2}, {confidence} CI [{low:2},~{high:2}], {test}",
    "only_pair": "{outcome} was higher {higher} than {lower}, {statistics}",
    "only_pair.neutral": "{outcome} did not differ significantly {higher} and {lower}, {statistics}",
    "only_pair.means": (
        "difference~=~{difference:amount}, {confidence} CI [{low:amount},~{high:amount}], {test}, *d*~=~{size:2}"
    ),
    "only_pair.ranks": "*p*~{p:p}, *r*~=~{size:share}",
    "pairs.more": "Another {count:count} {count:?pair/pairs} also differed significantly.",
    "pairs.inestimable": (
        "Of the {total:count} {total:?pair/pairs}, {count:count} {count:?was/were} not estimable, for want of "
        "data in a cell."
    ),
    "pairs.constant": "No test is possible for {count:count} {count:?pair/pairs} in which neither side varies.",
    "trend": "{measure} {rises:?rose/fell} with {variable} (linear trend, {test})",
    "ratio_a_unit.binomial": "The odds {rises:?rose/fell} with each unit of {name}, {amount}.",
    "ratio_a_unit.poisson": "The rate {rises:?rose/fell} with each unit of {name}, {amount}.",
    "ratio_a_unit.neutral": "For each unit of {name}, {amount}.",
    "difference.binomial": "The probability was higher {higher:where} than {lower:where}, {sizes:|semicolon}.",
    "difference.poisson": "The rate was higher {higher:where} than {lower:where}, {sizes:|semicolon}.",
    "difference.events.neutral": "For {higher:named} against {lower:named}, {sizes:|semicolon}.",
    "listed.binomial": "the estimated probability was {parts:|and}",
    "listed.binomial.part": (
        "{centre:share_amount} ({confidence} CI [{low:share_amount},~{high:share_amount}]) {cell:where}"
    ),
    "listed.poisson": "the estimated rate was {parts:|and}",
    "listed.poisson.part": "{centre:amount} ({confidence} CI [{low:amount},~{high:amount}]) {cell:where}",
    "side.binomial": "{level:where} ({centre:share_amount})",
    "side.poisson": "{level:where} ({centre:amount})",
    "overall.generalised": "McFadden's *R*² of the model was {r2:share}, {test}.",
    "pair.binomial": (
        "{higher:where} than {lower:where} (risk difference~=~{gap:#.2g}; *OR*~=~{difference:2}, {confidence} CI "
        "[{low:2},~{high:2}], adjusted *p*~{p:p})"
    ),
    "pair.poisson": (
        "{higher:where} than {lower:where} (rate ratio~=~{difference:2}, {confidence} CI [{low:2},~{high:2}], "
        "adjusted *p*~{p:p})"
    ),
    "pair.events": (
        "{higher:where} than {lower:where} (difference~=~{difference:amount}, {confidence} CI "
        "[{low:amount},~{high:amount}], adjusted *p*~{p:p})"
    ),
    "only_pair.binomial": (
        "risk difference~=~{gap:#.2g}; *OR*~=~{difference:2}, {confidence} CI [{low:2},~{high:2}], {test}"
    ),
    "only_pair.poisson": "rate ratio~=~{difference:2}, {confidence} CI [{low:2},~{high:2}], {test}",
    "only_pair.events": "difference~=~{difference:amount}, {confidence} CI [{low:amount},~{high:amount}], {test}",
    "trend.neutral": "the linear trend of {outcome} over {variable} was not statistically significant ({test})",
    "trend.bent": "{trend}, and its course bent {upwards:?upwards/downwards} (quadratic trend, {test})",
    "pairs.other": "The other comparison was not statistically significant.",
    "pairs.others": "The other {count} comparisons were not statistically significant.",
    "slopes": "The slope of {variable} was {parts:|semicolon 99}.",
    "slopes.part": "{slope:amount} {cell:where}, {confidence} CI [{ci_low:amount},~{ci_high:amount}], {test}",
    "simple_interactions": "The {term:term} interaction was {parts:|semicolon 99}.",
    "regions": "By the Johnson-Neyman method, {parts:|semicolon}.",
    "regions.none": (
        "By the Johnson-Neyman method, the effect of {name} was not statistically significant at any observed "
        "value of {moderator}."
    ),
    "regions.slope": (
        "the slope of {name} was significantly {rises:?positive/negative} for {moderator} from {low:amount} to "
        "{high:amount}"
    ),
    "regions.levels": (
        "{outcome} was significantly higher {higher:where} than {lower:where} where {moderator} lay between "
        "{low:amount} and {high:amount}"
    ),
    "simple_effects": "The simple effect of {variable} was {parts:|semicolon 99}.",
    "simple_effects.part": "{verdict} {cell:where}, {test}",
    "inestimable_at": "It was not estimable {cells:where|and}.",
    "main_effects_with_care": (
        "Read the main effects with care: with a significant interaction ({terms:term|and}), each is an average of "
        "effects that differ."
    ),
    #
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
        "{method!c} was used, since the variances gave no cause to leave it ({evidence:|semicolon 99})."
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
    "not_normal.kept": "The residuals are not normal ({evidence}). The test of means was kept.",
    "not_normal.kept_because": "The residuals are not normal ({evidence}). The test of means was kept, since {why}.",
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
    "shared_id": (
        "The rows were analysed as independent, but those that share a value of {name} resemble each other "
        "({count:count} values, *p*~{p:check_p}). With a random intercept for {name}, {parts:|semicolon}."
    ),
    "shared_id.part": "the test of {term:term} has *p*~{p:p} in place of *p*~{own_p:p}",
    "shared_id.same": "the test of {term:term} still has *p*~{p:p}",
    "shared_id.advice": 'If they are the same individuals, pass subject="{name}" or add (1|{name}) to the formula.',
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
    "independent.subjects": "subjects are assumed independent of each other",
    "independent.clusters": "rows are assumed independent apart from {groups:|and}",
    #
    # Notes on the file
    "na_label": "{label} in {name} was read as missing ({count:count} {count:?row/rows}).",
    "na_label.advice": "If it is a level, put it in quotation marks.",
    "error_label": "{label} in {name} was read as missing ({count:count} {count:?row/rows}).",
    "aside": (
        "{columns:?Column/Columns} {columns:|and} of the file {columns:?stands/stand} beside the table, and "
        "{columns:?was/were} not read."
    ),
    "survey_rows": "The survey export's two extra header rows were skipped.",
    "hidden_rows": (
        "{rows:?Row/Rows} {rows:|and} of the sheet {rows:?is/are} hidden, and {rows:?was/were} analysed like the "
        "others."
    ),
    "hidden_rows.advice": "To leave rows out, list them in skip_rows= of ak.read.",
    "unsaved_formulas": (
        "The {cells:?formula/formulas} in {cells:|and} {cells:?has/have} no saved value, and "
        "{cells:?counts/count} as missing."
    ),
    "unsaved_formulas.advice": "Open the workbook and save it, so that they are calculated.",
    "title_rows": "The header was found on row {row} of the file; the rows above it were skipped.",
    "sheet": "The sheet {sheet} was read. The workbook also has {others:|and}; name one with sheet= to read it.",
    "some_labels": "{name} was taken as numbers, though the file labels some of them ({labels:|and}).",
    "some_labels.advice": "If one stands for a missing value, declare it so.",
    "encoding": "The file was read as {encoding}.",
    "encoding.advice": "If its letters look wrong, pass encoding=.",
    #
    # Notes on the data
    "rows_dropped": (
        "{count:count} of {total:count} rows {count:?was/were} left out for a missing value "
        "({by:as.rows_dropped.by|and})."
    ),
    "rows_dropped.by": "{value:count} in {name}",
    "event": "The event, coded 1, was {outcome}~=~{event}.",
    "levels_dropped": "No usable rows have {name} = {levels:|and}, so that was left out.",
    "suspect_code": (
        "{name} is {value} in {rows:?row/rows} {rows:|and}, far from the rest. It was analysed as a number; if it is "
        "a code for a missing value, replace it with a blank."
    ),
    "suspect_level": "{levels:|and} in {name} was analysed as a level.",
    "suspect_level.advice": "If it means a missing value, replace it with a blank.",
    "repeating_id": (
        "{name} looks like an id, and repeats ({ids:count} ids; {example} has {times:count} rows). The rows were "
        "taken as independent."
    ),
    "repeating_id.advice": 'If they are the same individuals, pass subject="{name}" or add (1|{name}) to the formula.',
    "wide": "Columns became cells of {within:|and}: {cells:as.wide.column|semicolon 48}.",
    "wide.column": "{name} → {value:levels}",
    "trials_averaged": "Each subject's rows in a cell were averaged: {rows:count} rows in all, {each} a cell.",
    "subjects_dropped": (
        "{ids:count} of {total:count} subjects lacked a value in some cell and {ids:?was/were} dropped: {ids:|and 30}."
    ),
    "subjects_dropped.advice": 'To keep them, pass missing="model".',
    "attrition": (
        "{ids:count} of {total:count} subjects lack a value in some cell ({ids:|and 30}). All observed values were "
        "kept, on the assumption that values are missing at random: whether one is missing may depend on what was "
        "observed, but not on the missing value itself."
    ),
    "no_unstructured.complete": "{why}, so only the complete subjects were analysed.",
    "no_unstructured.intercept": ("{why}, so subjects got a random intercept instead, which keeps every value."),
    "no_unstructured.few_subjects": "There are too few subjects to estimate an unstructured covariance",
    "no_unstructured.few_complete": "Too few subjects are complete to estimate an unstructured covariance",
    "no_unstructured.many_cells": "There are too many within-subject cells for an unstructured covariance",
    "no_unstructured.no_fit": "The mixed model with an unstructured covariance could not be fitted",
    "summary": "The analysis is from cell means, SDs and counts, and is as exact as their rounding.",
    "engine": "The data were reduced to cells inside their own engine, so checks that need single rows were not run.",
    "outliers.rows": (
        "Outlying {labels:?row/rows}, kept in the analysis: {labels:|and 12} (studentized residual, Bonferroni "
        "*p*~<~.05)."
    ),
    "outliers.subjects": (
        "Outlying {labels:?subject/subjects}, kept in the analysis: {labels:|and 12} (studentized residual, "
        "Bonferroni *p*~<~.05)."
    ),
    "influential.rows": (
        "Influential {labels:?row/rows}, kept in the analysis: {labels:|and 12} (Cook's distance over 1)."
    ),
    "influential.subjects": (
        "Influential {labels:?subject/subjects}, kept in the analysis: {labels:|and 12} (Cook's distance over 1)."
    ),
    #
    # Notes on the model
    "terms_added": (
        "A repeated-measures model crosses the within factors with every other term, so {terms:|and} was added."
    ),
    "covariates_centred": "{names:|and} was centred, so within-subject effects are tested at its mean.",
    "empty_cells": (
        "There is no row with {cells:cell|or_with 6}. Interactions have fewer df for it, and means that average over "
        "an empty cell are not estimable."
    ),
    "aliased": "{terms:|and} are partly aliased: some of their effects cannot be told apart; the df count the rest.",
    "untestable": "{terms:|and} has no df of its own in these data, so it was not tested.",
    "collinear": "{terms:|and} are collinear (VIF up to {most:1}), so their separate effects are imprecise.",
    "boundary": (
        "The fit is on the boundary (singular): for {groups:|and}, a variance is estimated as 0 or a correlation as ±1."
    ),
    "boundary.advice": "A simpler random term may be all that these data support.",
    "constant_cells": "There is no variance in {cells:cell|semicolon 6}: all its values are equal.",
    "constant_cells.several": (
        "There is no variance in {cells:cell|semicolon 6}: the values of each are equal, so no test that does "
        "without pooling can compare two of them."
    ),
    "no_intercept": "The model has no intercept, so its tests compare means and slopes with zero.",
    "tested_at_zero": "Terms that interact with {names:|and} are tested where it is 0.",
    "tested_at_zero.advice": "To test them at its mean, write center(...).",
    "exact": "The model fits exactly, so there is no error to test against and no F test is given.",
    "no_error": "All subjects show exactly the same pattern for {terms:|and}, so it has no F test.",
    #
    # Tables: titles and notes
    "table.cut": "The first {shown:count} of {total:count} rows; all are in report.{source}.",
    "table.classical": "Classical ANOVA table",
    "table.classical.complete": "Classical ANOVA table of the complete subjects",
    "table.classical.note": "Type {type} sums of squares, uncorrected.",
    "table.classical.total": "Total SS~=~{total:amount}.",
    "table.sizes": "Effect sizes",
    "table.sizes.classical": "Effect sizes of the classical table",
    "table.sizes.note": (
        "From the classical table. η² = SS / the sum of all SS; η²<sub>p</sub> = SS / (SS + its error SS); "
        "η²<sub>G</sub> = SS / (SS + every error SS); ω² takes df × the error MS from SS; "
        "*f* = √(η²<sub>p</sub> / (1 - η²<sub>p</sub>))."
    ),
    "table.sizes.from_f": "η²<sub>p</sub> = *F* df1 / (*F* df1 + df2), an approximation in a mixed model.",
    "table.sizes.biased": (
        "An interval is left out where η²<sub>p</sub>, which overstates the true value, lies above it."
    ),
    "table.sizes.magnitudes": "Small, medium and large start at η²<sub>p</sub>~=~.01, .06 and .14.",
    "table.descriptives": "Observed {outcome}",
    "table.descriptives.clusters": "Each level of {group} counts once in a line, with the mean of its rows.",
    "table.means.note": "Equal weights over the other factors.",
    "table.means.gaussian": "Estimated means of {outcome} by {factor}",
    "table.means.binomial": "Estimated probabilities of {outcome} by {factor}",
    "table.means.poisson": "Estimated rates of {outcome} by {factor}",
    "table.coefficients.binomial": "In log odds.",
    "table.coefficients.poisson": "In logarithms of the rate.",
    "table.ratios.binomial": "A / B is the odds ratio.",
    "table.ratios.poisson": "A / B is the rate ratio.",
    "table.pairs.events": "A - B is the difference of probabilities or rates.",
    "table.means.adjusted": "At the mean {point:|and}.",
    "table.means.back": "Back-transformed from {outcome}.",
    "table.scale": "Differences are in {outcome}.",
    "table.ratios": "Ratios are of geometric means.",
    "table.ratios.means": "Ratios are of means.",
    "table.regions": "Where {moderator} makes the effect of {variable} significant",
    "table.regions.note": (
        "Johnson-Neyman regions within the observed range. A factor's effect is its first level less its second."
    ),
    "table.simple_interactions.within": "{variable} at each level of {by:|and}",
    "table.coefficients": "Coefficients",
    "table.coefficients.note": "Each level is compared with its factor's first.",
    "table.coefficients.free": (
        "Without an intercept, the first factor's coefficients are its levels' own, compared with 0."
    ),
    "table.pairs": "Pairs of {factors:term}",
    "table.pairs.within": "Pairs of {factors:term} at each level of {by:|and}",
    "table.pairs.stepwise": (
        "The intervals are Bonferroni's, narrowed where the procedure rejects more than they would."
    ),
    "table.pairs.by": "By {procedure}.",
    "table.pairs.t": "*d* is the difference in SDs of one measurement.",
    "table.pairs.dunn": "A - B is the difference in mean rank; *r* = *z* / √*N*.",
    "table.pairs.wilcoxon": "A - B is the median difference; *r* is the rank-biserial correlation.",
    "table.simple_effects.within": "Effect of {variable} at each level of {by:|and}",
    "table.slopes": "Slope of {variable}",
    "table.slopes.within": "Slope of {variable} at each level of {by:|and}",
    "table.trend": "Trend over {variable}",
    "table.trend.within": "Trend over {variable} at each level of {by:|and}",
    "table.trend.note": "Orthonormal contrasts of {outcome}, with the levels at {scores}.",
    "table.unadjusted": "*p* is not adjusted for the number of tests.",
    "table.checks": "Assumptions",
    "table.sphericity": "Sphericity",
    "table.sphericity.note": "GG is Greenhouse-Geisser, HF Huynh-Feldt; both from the pooled covariance.",
    "table.sensitivity": "Other analyses of the terms in doubt",
    "table.sensitivity.note": "Every term is in report.sensitivity.",
    "table.components": "Variance components",
    "table.components.note": (
        "Intraclass correlation~=~{icc:share}. Marginal *R*²~=~{r2_marginal:share}. "
        "Conditional *R*²~=~{r2_conditional:share}."
    ),
    "table.components.unstructured": (
        "Marginal *R*²~=~{r2_marginal:share}. The correlations are in report.variance_components."
    ),
    "table.attrition": "Attrition: subjects with a value in each cell",
    #
    # Tables: the heads of columns, and words in cells
    "head.term": "Term",
    "head.df": "*df*",
    "head.df1": "df1",
    "head.df2": "df2",
    "head.p": "*p*",
    "head.t": "*t*",
    "head.z": "*z*",
    "head.statistic.z": "*z*",
    "head.statistic.quasi": "*t*",
    "head.size.z": "*d*",
    "head.size.quasi": "*d*",
    "axis.difference.z": "Difference in {outcome}, with {confidence} CI",
    "axis.difference.quasi": "Difference in {outcome}, with {confidence} CI",
    "head.n": "*n*",
    "head.b": "*b*",
    "head.f": "*f*",
    "head.ss": "*SS*",
    "head.ms": "*MS*",
    "head.ss_error": "Residual SS",
    "head.df_error": "Residual df",
    "head.mean": "Mean",
    "head.sd": "*SD*",
    "head.se": "*SE*",
    "head.median": "Median",
    "head.slope": "Slope",
    "head.estimate": "Estimate",
    "head.trend": "Trend",
    "degree.linear": "linear",
    "degree.quadratic": "quadratic",
    "head.interval": "{confidence} CI",
    "head.size_interval": "η²<sub>p</sub> {size_confidence} CI",
    "head.magnitude": "Size",
    "head.correction": "Correction",
    "head.a": "A",
    "head.second": "B",
    "head.difference": "A - B",
    "head.ratio": "A / B",
    "head.from": "From",
    "head.to": "To",
    "cell.sign.1": "positive",
    "cell.sign.0": "not significant",
    "cell.sign.-1": "negative",
    "head.statistic.t": "*t*",
    "head.statistic.dunn": "*z*",
    "head.statistic.wilcoxon": "*V*",
    "head.size.t": "*d*",
    "head.size.dunn": "*r*",
    "head.size.wilcoxon": "*r*",
    "head.check": "Check",
    "head.of": "Of",
    "head.statistic": "Statistic",
    "head.verdict": "Verdict",
    "head.detail": "Detail",
    "head.W": "*W*",
    "head.mauchly_p": "Mauchly *p*",
    "head.eps_gg": "ε GG",
    "head.eps_hf": "ε HF",
    "head.p_gg": "*p* GG",
    "head.p_hf": "*p* HF",
    "head.analysis": "Analysis",
    "head.agrees": "Agrees",
    "head.group": "Group",
    "head.effect": "Effect",
    "head.variance": "Variance",
    "head.correlation": "Correlation",
    "head.subjects": "Subjects",
    "head.complete": "Complete",
    "cell.levels": "{cell:cell}",
    "cell.inestimable": "not estimable",
    "cell.residual": "Residual",
    "cell.total": "Total",
    "cell.total.uncentred": "Total about 0",
    "cell.agrees": "{agrees:?yes/no}",
    "cell.correlated": "{effect} with {with_effect}",
    "magnitude.negligible": "negligible",
    "magnitude.small": "small",
    "magnitude.medium": "medium",
    "magnitude.large": "large",
    "script.title": "{design!c}, as anovakit ran it. The data below are the rows that it analysed.",
    #
    # Planning a study
    "power.groups": (
        "With *n*~=~{n:count} per group ({total:count} in all, in {groups} groups), the power to detect {effect} "
        "is {power:share3}."
    ),
    "power.one_group": "With *n*~=~{n:count} in all, the power to detect {effect} is {power:share3}.",
    "power.f": "*f*~=~{f:3} (η²~=~{eta2:share3})",
    "power.partial": "η²<sub>p</sub>~=~{eta2:share3}",
    "power.correlation": "The measurements are assumed to correlate at {correlation:share}.",
    "power.d": "*d*~=~{d:2}",
    "power.dz": "*d*<sub>z</sub>~=~{d:2}",
    "power.uneven": (
        "With groups of {sizes:count|and 20} ({total:count} in all), the power to detect {effect} is {power:share3}."
    ),
    "power.convention.f": "*f* is the SD of the effect over that of one measurement.",
    "power.convention.partial": (
        "The noncentrality is the error df × η²<sub>p</sub> / (1 - η²<sub>p</sub>), as for a published value."
    ),
    "power.convention.d": "*d* is the difference over the SD of one measurement, and the test is two-sided.",
    "power.convention.dz": (
        "*d*<sub>z</sub> is the mean difference over the SD of the differences, and the test is two-sided."
    ),
    "power.epsilon": "Their sphericity is taken to be ε~=~{epsilon:2}.",
    "power.covariate": "A covariate is assumed to explain {percent:g}% of the error variance.",
    "power.dropout": "*n* counts those enrolled, of whom {percent:g}% are assumed to drop out.",
    "power.test": "The test is *F*({df1:df},~{df2:df}) at α~=~{alpha:g}.",
}
