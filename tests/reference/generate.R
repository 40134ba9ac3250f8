# Writes the seeded data and the values that R gives for them, so that the tests need no R.
#
#   micromamba create -y -p ./r -c conda-forge r-base r-afex r-emmeans r-car r-effectsize r-multcomp \
#     r-pmcmrplus r-lmertest r-mmrm r-pwr r-jsonlite r-lmtest r-clubsandwich
#   ./r/bin/Rscript tests/reference/generate.R [the names of the files to write; by default all]
suppressPackageStartupMessages({
  library(afex); library(emmeans); library(car); library(lmerTest); library(mmrm)
})
options(contrasts = c("contr.sum", "contr.poly"), warn = -1)
emm_options(lmer.df = "satterthwaite", msg.interaction = FALSE, msg.nesting = FALSE, cov.keep = character())
here <- dirname(sub("--file=", "", grep("--file=", commandArgs(), value = TRUE)))

store <- function(name, cases) {
  if (length(commandArgs(TRUE)) && !name %in% commandArgs(TRUE)) return(invisible())
  lines <- vapply(cases, jsonlite::toJSON, "", digits = I(15), dataframe = "columns", auto_unbox = TRUE, na = "null", force = TRUE)
  writeLines(c("{", paste0('"', names(cases), '": ', lines, collapse = ",\n"), "}"), file.path(here, paste0(name, ".json")))
}
frame <- function(...) data.frame(..., row.names = NULL, check.names = FALSE)
levels_of <- function(sizes) Map(function(name, k) paste0(name, seq_len(k)), names(sizes), sizes)
effect <- function(f, sd = 1) { f <- factor(f); rnorm(nlevels(f), 0, sd)[f] }

# Between-subjects units: `n` is one size, or a range to draw each cell's size from.
units <- function(sizes, n) {
  cells <- expand.grid(levels_of(sizes))
  d <- cells[rep(seq_len(nrow(cells)), if (length(n) > 1) sample(n[1]:n[2], nrow(cells), TRUE) else rep(n, nrow(cells))), , drop = FALSE]
  cell <- interaction(d)
  d$x <- round(rnorm(nrow(d), 10, 2) + effect(cell), 2)
  d$z <- round(runif(nrow(d), 1, 9), 2)
  d$y <- round(20 + effect(cell) + effect(d[[1]]) + 0.5 * d$x + rnorm(nrow(d)) * exp(effect(cell, 0.3)), 2)
  frame(d)
}

# Long repeated measures, with correlated and unequally variable errors.
measured <- function(between, within, n) {
  people <- if (length(between)) units(between, n) else units(c(one = 1), n)[-1]
  people$id <- factor(seq_len(nrow(people)))
  cells <- expand.grid(levels_of(within))
  w <- nrow(cells)
  noise <- matrix(rnorm(nrow(people) * w), ncol = w) %*% (diag(w) + matrix(runif(w * w, -0.6, 0.6), w))
  d <- merge(people, cells)
  d$y <- round(d$y + c(noise) + effect(interaction(d[c(names(between), names(within))]), 0.6), 2)
  d
}

f_table <- function(a, df2) {
  keep <- !rownames(a) %in% c("(Intercept)", "Residuals")
  frame(term = rownames(a), ss = if ("Sum Sq" %in% names(a)) a[["Sum Sq"]] else NA, df = a$Df,
        F = a[[grep("^F", names(a))]], p = a[["Pr(>F)"]], df_error = df2)[keep, ]
}
estimates <- function(x, ...) {
  s <- as.data.frame(summary(x, infer = TRUE, ...))
  at <- match("SE", names(s))
  frame(estimate = s[[at - 1]], se = s$SE, df = s$df, p = s$p.value, ci_low = s[[at + 2]], ci_high = s[[at + 3]])
}
coefficients_of <- function(fit) {
  s <- coef(summary(fit))
  frame(term = rownames(s), estimate = s[, 1], se = s[, 2], p = s[, ncol(s)])
}
treatment <- function(expr) {
  old <- options(contrasts = c("contr.treatment", "contr.poly")); on.exit(options(old)); expr
}
sizes_of <- function(a) {
  sizes <- function(f, ...) f(a, ..., ci = NULL, verbose = FALSE)
  frame(term = sizes(effectsize::eta_squared)$Parameter,
        eta2 = sizes(effectsize::eta_squared, partial = FALSE)[[2]], eta2_partial = sizes(effectsize::eta_squared)[[2]],
        omega2 = sizes(effectsize::omega_squared, partial = FALSE)[[2]], omega2_partial = sizes(effectsize::omega_squared)[[2]])
}
# The limits of partial eta squared, by inverting R's noncentral F.
limits <- function(F, df1, df2) sapply(c(0.95, 0.05), function(level) {
  if (pf(F, df1, df2) < level) return(0)
  lambda <- uniroot(function(l) pf(F, df1, df2, l) - level, c(0, 10 * F * df1 + 100), tol = 1e-10)$root
  lambda / (lambda + df1 + df2 + 1)
})

between <- function(formula, d, types = 1:3) {
  fit <- lm(terms(as.formula(formula), keep.order = !grepl("\\*.*\\*|\\^", formula)), d)
  tables <- lapply(types, function(type) f_table(if (type == 1) anova(fit) else Anova(fit, type = type, singular.ok = TRUE), fit$df.residual))
  case <- list(formula = formula, data = d[all.vars(as.formula(formula))], types = setNames(tables, types))
  if (!anyNA(coef(fit))) {
    case$hc3 <- lapply(c(`2` = 2, `3` = 3), function(type) f_table(Anova(fit, type = type, white.adjust = "hc3"), fit$df.residual))
    case$sizes <- sizes_of(Anova(fit))
    case$sizes[c("ci_low", "ci_high")] <- t(with(f_table(Anova(fit), fit$df.residual), mapply(limits, F, df, df_error)))
  }
  case
}
set.seed(1)
nested <- transform(units(c(a = 3, b = 4), c(2, 4)), b = paste0(a, b))
store("between", list(
  two_groups = between("y ~ a", units(c(a = 2), c(6, 12))),
  one_way = between("y ~ a", units(c(a = 4), 8)),
  one_way_unbalanced = between("y ~ a", units(c(a = 6), c(3, 12))),
  two_way = between("y ~ a * b", units(c(a = 2, b = 3), 5)),
  two_way_unbalanced = between("y ~ a * b", units(c(a = 3, b = 4), c(3, 8))),
  additive = between("y ~ b + a", units(c(a = 3, b = 2), c(3, 9))),
  three_way = between("y ~ a * b * c", units(c(a = 2, b = 3, c = 2), c(2, 6))),
  two_way_terms = between("y ~ (a + b + c)^2", units(c(a = 2, b = 3, c = 3), c(2, 4))),
  four_way = between("y ~ a * b * c * d", units(c(a = 2, b = 2, c = 2, d = 3), c(2, 4))),
  blocked = between("y ~ b + a", units(c(a = 4, b = 6), 1)),
  nested = between("y ~ a / b", units(c(a = 3, b = 3), c(2, 5))),
  nested_unique_labels = between("y ~ a + a:b", nested, 1:2),
  empty_cell = between("y ~ a * b", subset(units(c(a = 3, b = 3), c(3, 6)), !(a == "a2" & b == "b3")), 1:2),
  ancova = between("y ~ x + a", units(c(a = 3), c(6, 12))),
  ancova_factorial = between("y ~ z + a * b + x", units(c(a = 3, b = 2), c(4, 9))),
  separate_slopes = between("y ~ a * x", units(c(a = 3), c(8, 14))),
  regression = between("y ~ x + z", units(c(a = 2), 15)),
  moderation = between("y ~ x * z", units(c(a = 2), 20)),
  transformed = between("log(y) ~ a + sqrt(z) + poly(x, 2)", units(c(a = 3), 12))
))

repeated <- function(between, within, n, covariate = FALSE) {
  d <- measured(between, within, n)
  inside <- paste(names(within), collapse = " * ")
  outside <- paste(c(if (length(between)) paste(names(between), collapse = " * ") else "1", if (covariate) "x"), collapse = " + ")
  centred <- transform(d, x = x - mean(x))
  types <- lapply(if (length(between)) c(`2` = 2, `3` = 3) else c(`3` = 3), function(type) {
    fit <- aov_car(as.formula(sprintf("y ~ %s + Error(id / (%s))", outside, inside)), centred, type = type, factorize = FALSE)
    s <- summary(fit)
    u <- s$univariate.tests
    table <- frame(term = rownames(u), ss = u[, 1], df = u[, 2], ss_error = u[, 3], df_error = u[, 4], F = u[, 5], p = u[, 6])
    result <- list(classical = table[table$term != "(Intercept)", ])
    result$sizes <- within(sizes_of(fit), eta2_generalized <- anova(fit, es = "ges")[term, "ges"])
    a <- s$pval.adjustments
    if (any(within > 2)) result$sphericity <- frame(term = rownames(a), W = s$sphericity.tests[, 1], p = s$sphericity.tests[, 2],
      eps_gg = a[, 1], p_gg = a[, 2], eps_hf = pmin(1, a[, 3]), p_hf = a[, 4])
    result
  })
  formula <- paste("y ~", paste(c(names(between), names(within)), collapse = " * "), if (covariate) "+ x" else "")
  list(formula = formula, within = I(names(within)), data = d[c("id", "y", names(between), names(within), if (covariate) "x")], types = types)
}
set.seed(2)
store("repeated", list(
  paired = repeated(NULL, c(t = 2), 9),
  one_within = repeated(NULL, c(t = 4), 12),
  six_levels = repeated(NULL, c(t = 6), 9),
  two_within = repeated(NULL, c(t = 3, u = 2), 11),
  two_within_larger = repeated(NULL, c(t = 3, u = 4), 15),
  three_within = repeated(NULL, c(t = 2, u = 3, v = 3), 10),
  mixed = repeated(c(a = 2), c(t = 3), 8),
  mixed_unbalanced = repeated(c(a = 3), c(t = 4), c(5, 12)),
  mixed_two_levels = repeated(c(a = 2), c(t = 2), c(5, 12)),
  two_between = repeated(c(a = 2, b = 3), c(t = 3), c(3, 7)),
  one_between_two_within = repeated(c(a = 3), c(t = 3, u = 2), c(5, 9)),
  two_by_two_unbalanced = repeated(c(a = 2, b = 2), c(t = 3, u = 3), c(4, 9)),
  between_three_within = repeated(c(a = 2), c(t = 2, u = 2, v = 3), c(6, 10)),
  covariate = repeated(c(a = 2), c(t = 4), c(8, 13), TRUE)
))

# Follow-ups of factor `f`, which has four levels, alone and at each level of `by`.
follow_ups <- function(fit, d, formula, f, by = NULL, ...) {
  main <- emmeans(fit, f, ...)
  weights <- list(first = c(1, -1 / 3, -1 / 3, -1 / 3), halves = c(0.5, 0.5, -0.5, -0.5))
  adjustments <- c("tukey", "bonferroni", "sidak", "holm", "scheffe", "none", fdr_bh = "fdr")
  names(adjustments)[1:6] <- adjustments[1:6]
  control <- contrast(main, "trt.vs.ctrl1")
  # multcomp integrates by Monte Carlo, so it gets enough points for five digits.
  exact <- mvtnorm::GenzBretz(maxpts = 5e6, abseps = 2e-6)
  glht <- multcomp::glht(multcomp::parm(predict(control), vcov(control), df = summary(control)$df[1]))
  case <- list(formula = formula, data = d, factor = f, by = by, means = estimates(main),
    pairs = lapply(adjustments, function(adjust) estimates(pairs(main), adjust = adjust)),
    dunnett = list(p = c(summary(glht, test = multcomp::adjusted(maxpts = 5e6, abseps = 2e-6))$test$pvalues),
      critical = uniroot(function(q) mvtnorm::pmvt(rep(-q, 3), rep(q, 3), df = glht$df, corr = cov2cor(vcov(control)), algorithm = exact) - 0.95, c(2, 4), tol = 1e-6)$root),
    contrasts = estimates(contrast(main, weights), adjust = "bonferroni"),
    scheffe = estimates(contrast(main, weights), adjust = "scheffe", scheffe.rank = 3),
    trend = estimates(contrast(main, as.data.frame(contr.poly(4, scores = c(0, 1, 3, 10))))))
  if (!is.null(by)) {
    each <- emmeans(fit, f, by = by, ...)
    case$means_by <- estimates(each)
    case$pairs_by <- estimates(pairs(each))
    simple <- function(f, by) do.call(rbind, lapply(levels(factor(d[[by]])), function(level) {
      grid <- emmeans(fit, f, at = setNames(list(level), by), ...)
      k <- contrast(grid, "consec"); b <- predict(k)
      frame(statistic = drop(b %*% solve(vcov(k), b)) / length(b), df1 = length(b), df2 = summary(k)$df[1])
    }))
    case$simple <- simple(f, by)
    case$simple_reversed <- simple(by, f)
    case$interaction <- estimates(contrast(emmeans(fit, c(f, by), ...), list(c(1, -1, 0, 0, -1, 1, 0, 0))))
  }
  case
}
set.seed(3)
d1 <- units(c(a = 4, b = 2), c(3, 9)); d2 <- units(c(a = 4), c(6, 14)); d3 <- measured(NULL, c(t = 4), 11)
d4 <- measured(c(a = 2), c(t = 4), c(6, 14)); d5 <- measured(c(a = 4), c(t = 2), c(4, 10))
robust <- lm(y ~ a * b + x, d1)
store("follow_ups", list(
  factorial = follow_ups(lm(y ~ a * b, d1), d1, "y ~ a * b", "a", "b"),
  additive = follow_ups(lm(y ~ a + b, d1), d1, "y ~ a + b", "a"),
  ancova = follow_ups(lm(y ~ a + x + log(z), d2), d2, "y ~ a + x + log(z)", "a"),
  separate_slopes = follow_ups(lm(y ~ a * x, d2), d2, "y ~ a * x", "a"),
  hc3 = follow_ups(robust, d1, "y ~ a * b + x", "a", "b", vcov. = hccm(robust)),
  within = follow_ups(aov_car(y ~ Error(id / t), d3), d3, "y ~ t", "t", model = "multivariate"),
  mixed_within = follow_ups(aov_car(y ~ a + Error(id / t), d4), d4, "y ~ a * t", "t", "a", model = "multivariate"),
  mixed_between = follow_ups(aov_car(y ~ a + Error(id / t), d5), d5, "y ~ a * t", "a", "t", model = "multivariate")
))

one_way <- function(d) {
  lower <- function(test) test$p.value[lower.tri(test$p.value, diag = TRUE)]
  test <- function(x) list(statistic = unname(x$statistic), df = I(as.numeric(x$parameter)), p = x$p.value)
  levene <- leveneTest(y ~ a, d)
  list(data = d[c("a", "y")], welch = test(oneway.test(y ~ a, d)), kruskal = test(kruskal.test(y ~ a, d)),
       games_howell = I(lower(PMCMRplus::gamesHowellTest(y ~ a, d))),
       dunn = I(lower(PMCMRplus::kwAllPairsDunnTest(y ~ a, d, p.adjust.method = "holm"))),
       welch_holm = I(lower(pairwise.t.test(d$y, d$a, pool.sd = FALSE))),
       levene = list(statistic = levene$`F value`[1], p = levene$`Pr(>F)`[1]),
       shapiro = test(shapiro.test(ave(d$y, d$a, FUN = scale))))
}
friedman <- function(d) {
  test <- friedman.test(y ~ t | id, d)
  y <- split(round(100 * d$y), d$t)
  p <- combn(length(y), 2, function(i) { x <- y[[i[1]]] - y[[i[2]]]
    wilcox.test(x[x != 0], exact = !anyDuplicated(abs(x)) && all(x != 0))$p.value })
  list(data = d[c("id", "t", "y")], statistic = unname(test$statistic), p = test$p.value, pairs = p.adjust(p, "holm"))
}
set.seed(4)
store("one_way", list(
  unbalanced = one_way(units(c(a = 4), c(6, 15))), many = one_way(units(c(a = 7), c(8, 20))),
  ties = one_way(transform(units(c(a = 3), c(20, 40)), y = round(y)))
))
store("friedman", list(plain = friedman(measured(NULL, c(t = 4), 12)), ties = friedman(transform(measured(NULL, c(t = 3), 20), y = round(y)))))

set.seed(5)
d <- units(c(a = 3, b = 2), c(5, 11))
fit <- treatment(lm(y ~ a + x + z, d)); s <- summary(fit)
new <- frame(a = c("a1", "a3"), x = c(8, 13), z = c(2, 7))
weighted <- function(f) { n <- c(table(f)); m <- contr.sum(length(n)); m[length(n), ] <- -n[-length(n)] / n[length(n)]; m }
gap <- subset(d, !(a == "a2" & b == "b2")); slopes <- emtrends(lm(y ~ a * x + z, d), "a", var = "x")
store("regression", list(all = list(
  data = d, new = new, coefficients = frame(coefficients_of(fit), ci_low = confint(fit)[, 1], ci_high = confint(fit)[, 2]),
  fit = list(r2 = s$r.squared, r2_adjusted = s$adj.r.squared, sigma = s$sigma, F = unname(s$fstatistic[1]), aic = AIC(fit), bic = BIC(fit)),
  confidence = frame(predict(fit, new, interval = "confidence")), prediction = frame(predict(fit, new, interval = "prediction")),
  influence = frame(fitted = fitted(fit), residual = resid(fit), leverage = hatvalues(fit), standardized = rstandard(fit),
                    studentized = rstudent(fit), cooks_d = cooks.distance(fit)),
  vif = unname(vif(fit)[, 1]), breusch_pagan = unname(lmtest::bptest(fit)$p.value), curvature = lmtest::resettest(fit, power = 2)$p.value,
  equal_slopes = anova(fit, update(fit, . ~ . + a:x))$`Pr(>F)`[2], compare = anova(lm(y ~ x, d), fit)$F[2],
  hc3_se = unname(sqrt(diag(hccm(fit)))), standardized = unname(coef(lm(scale(y) ~ scale(x) + scale(z), d))[-1]),
  sum = coefficients_of(lm(y ~ a * b, d)), poly = coefficients_of(lm(y ~ poly(x, 3), d)),
  relevelled = coefficients_of(treatment(lm(y ~ a * b, transform(d, a = relevel(a, "a3"))))),
  weighted = coefficients_of(lm(y ~ a, d, contrasts = list(a = weighted(d$a)))),
  slopes = estimates(slopes), slope_pairs = estimates(pairs(slopes)),
  geometric = estimates(emmeans(lm(log(y) ~ a + x, d), "a", type = "response")),
  empty_cell = estimates(emmeans(lm(y ~ a * b, gap), "a")),
  nested = list(data = nested[-(1:4), ], means = estimates(emmeans(lm(y ~ a / b, nested[-(1:4), ]), "a")))
)))

range_grid <- expand.grid(q = c(0.5, 2, 4, 6, 9), k = c(3, 10, 50), df = c(5, 12.5, 60, 1000))
store("planning", list(
  range = frame(range_grid, p = with(range_grid, ptukey(q, k, df, lower.tail = FALSE))),
  anova = within(expand.grid(groups = c(2, 4, 7), n = c(5, 40), f = c(0.1, 0.4)), {
    needed <- ceiling(mapply(function(k, f) pwr::pwr.anova.test(k = k, f = f, power = 0.9)$n, groups, f))
    power <- mapply(function(k, n, f) pwr::pwr.anova.test(k, n, f)$power, groups, n, f) }),
  regression = within(expand.grid(predictors = c(1, 5), n = c(20, 90), f = c(0.15, 0.4)),
    power <- mapply(function(u, n, f) pwr::pwr.f2.test(u, n - u - 1, f^2)$power, predictors, n, f))
))

tight <- lmerControl(optimizer = "bobyqa", optCtrl = list(rhoend = 1e-12), check.conv.singular = "ignore")
random <- function(formula, d, f = NULL) {
  fit <- treatment(lmer(formula, d, control = tight))
  centred <- d
  if (is.numeric(d$time)) centred$time <- d$time - mean(d$time)
  at_means <- treatment(lmer(formula, centred, control = tight))
  fits <- list(fit, if (grepl("* time", formula, fixed = TRUE)) at_means else fit, fit)
  types <- lapply(c(`1` = 1, `2` = 2, `3` = 3), function(type) with(a <- anova(fits[[type]], type = type),
    frame(term = rownames(a), statistic = `F value`, df1 = NumDF, df2 = DenDF)))
  v <- as.data.frame(VarCorr(fit))
  list(formula = formula, data = d[all.vars(as.formula(formula))], types = types, loglik = c(logLik(fit)), singular = isSingular(fit),
       coefficients = frame(coefficients_of(fit), df = coef(summary(fit))[, "df"]), variances = sort(v$vcov[is.na(v$var2)]),
       residuals = unname(resid(fit)), factor = f, pairs = if (length(f)) estimates(pairs(emmeans(fit, f))))
}
thin <- function(d, share) d[runif(nrow(d)) > share, ]
growth <- function(people, times, slope_sd) {
  d <- expand.grid(time = seq_len(times) - 1, id = paste0("s", seq_len(people)))
  transform(d, a = paste0("a", as.integer(id) %% 3 + 1),
            y = round(10 + effect(id, 1) + (0.4 + effect(id, slope_sd)) * time + rnorm(nrow(d)), 2))
}
set.seed(6)
plots <- transform(expand.grid(levels_of(c(b = 3, a = 2, block = 6))), y = 0)
plots$y <- with(plots, round(30 + effect(block, 2) + effect(paste(block, a), 1.5) + effect(paste(a, b)) + rnorm(36), 2))
clusters <- transform(expand.grid(pupil = 1:8, class = paste0("c", 1:15)), a = paste0("a", as.integer(class) %% 3 + 1), x = round(rnorm(120), 2))
clusters$y <- with(clusters, round(effect(class) + effect(a) + x / 2 + rnorm(120), 2))
items <- transform(expand.grid(item = paste0("i", 1:12), id = paste0("s", 1:16)), a = paste0("a", (as.integer(item) + as.integer(id)) %% 3 + 1))
items$y <- with(items, round(effect(item) + effect(id, 1.5) + effect(a, 0.4) + effect(paste(id, a), 0.8) + rnorm(192), 2))
dropouts <- function(between, within, n, formula, kenward = FALSE) {
  d <- measured(between, within, n)
  d$cell <- interaction(d[names(within)])
  d <- d[as.integer(d$cell) <= ifelse(runif(nlevels(d$id)) < 0.3, sample(nlevels(d$cell) - 1, nlevels(d$id), TRUE), 99)[d$id], ]
  control <- mmrm_control(method = if (kenward) "Kenward-Roger" else "Satterthwaite", vcov = if (kenward) "Kenward-Roger-Linear" else "Asymptotic",
                          optimizer = "BFGS", optimizer_control = list(reltol = 1e-14, maxit = 2000))
  fit <- mmrm(as.formula(paste(formula, "+ us(cell | id)")), d, control = control)
  a <- Anova(fit, type = 3); a <- a[rownames(a) != "(Intercept)", ]
  list(formula = formula, data = d[c("id", all.vars(as.formula(formula)))], within = I(names(within)), kenward = kenward,
       types = list(`3` = frame(term = rownames(a), statistic = a[[grep("^F", names(a))]], df1 = a[[grep("Num Df|^Df", names(a))]], df2 = a[[grep("Denom|Res", names(a))]])),
       factor = "t", pairs = estimates(pairs(emmeans(fit, "t"))))
}
store("mixed", list(
  split_plot = random("y ~ a * b + (1 | block / a)", plots, "b"),
  split_plot_gaps = random("y ~ a * b + (1 | block / a)", thin(plots, 0.12), "b"),
  blocks = random("y ~ a + b + (1 | block)", thin(plots, 0.2), "b"),
  clusters = random("y ~ a + (1 | class)", thin(clusters, 0.3), "a"),
  clusters_covariate = random("y ~ a + x + (1 | class)", thin(clusters, 0.2), "a"),
  slopes = random("y ~ time + (time | id)", growth(18, 6, 0.5)),
  slopes_gaps = random("y ~ a * time + (time | id)", thin(growth(30, 5, 0.4), 0.2), "a"),
  slopes_uncorrelated = random("y ~ time + (1 | id) + (0 + time | id)", thin(growth(20, 5, 0.5), 0.1)),
  slopes_absent = random("y ~ time + (time | id)", growth(10, 4, 0)),
  crossed = random("y ~ a + (1 | id) + (1 | item)", thin(items, 0.15), "a"),
  crossed_factor_slopes = random("y ~ a + (a | id) + (1 | item)", thin(items, 0.05), "a"),
  dropout_within = dropouts(NULL, c(t = 3), 30, "y ~ t"),
  dropout_mixed = dropouts(c(a = 2), c(t = 4), c(20, 28), "y ~ a * t"),
  dropout_three_groups = dropouts(c(a = 3), c(t = 3), c(14, 20), "y ~ a * t"),
  dropout_covariate = dropouts(c(a = 2), c(t = 3), 25, "y ~ a * t + x"),
  dropout_two_within = dropouts(NULL, c(t = 3, u = 2), 60, "y ~ t * u"),
  dropout_kenward_roger = dropouts(c(a = 2), c(t = 4), 12, "y ~ a * t", TRUE)
))

set.seed(7)
store("random_slopes", setNames(lapply(1:200, function(i) {
  d <- thin(growth(sample(5:10, 1), sample(4:6, 1), sample(c(0, 0.1, 0.5), 1)), 0.1)
  if (i %% 2) d$y <- round(d$y - 0.9 * ave(d$y, d$id), 2)
  fit <- lmer(y ~ time + (time | id), d, control = lmerControl(check.conv.singular = "ignore", check.nobs.vs.nRE = "ignore"))
  list(data = transform(d[c("id", "time", "y")], id = as.integer(id)), loglik = c(logLik(fit)), singular = isSingular(fit))
}), 1:200))

# Small-sample robust tests, and autocorrelated errors.
set.seed(12)
wald <- function(fit, pattern, type, cluster) {
  test <- clubSandwich::Wald_test(fit, clubSandwich::constrain_zero(pattern, reg_ex = TRUE),
                                  vcov = type, cluster = cluster, test = "HTZ")
  c(statistic = test$Fstat, df1 = test$df_num, df2 = test$df_denom, p = test$p_val)
}
tests_of <- function(fit, patterns, ...) frame(term = names(patterns), t(sapply(patterns, wald, fit = fit, ...)))
d <- units(c(a = 3), c(12, 30))
hc3 <- list(data = d, table = tests_of(lm(y ~ a + x, d), c(a = "^a", x = "^x"), type = "CR3", cluster = seq_len(nrow(d))))
d <- merge(transform(units(c(g = 2), c(10, 25)), id = seq_along(y), own = y, y = NULL), frame(t = factor(paste0("t", 1:3))))
d$y <- round(d$own + rnorm(nrow(d)) * as.integer(d$t) * as.integer(d$g), 2)
d$centred <- d$x - mean(d$x)
patterns <- c(g = "^g.$", t = "^t.$", "g:t" = "^g.:t", x = "^centred$", "t:x" = "^t.:centred")
cr2 <- list(data = d, table = tests_of(lm(y ~ g * t + centred * t, d), patterns, type = "CR2", cluster = d$id))
d <- frame(year = 1961:2020, y = round(0.03 * 1:60 + as.numeric(arima.sim(list(ar = 0.6), 60)), 2))
serial <- nlme::gls(y ~ year, d, nlme::corAR1())
ar1 <- list(data = d, rho = unname(coef(serial$modelStruct$corStruct, unconstrained = FALSE)),
            durbin_watson = unname(lmtest::dwtest(y ~ year, data = d)$statistic))
d <- expand.grid(year = 2001:2008, firm = sprintf("f%02d", 1:14))
wander <- function() c(replicate(14, arima.sim(list(ar = 0.8), 8)))
d <- transform(d, x = round(wander(), 2), z = round(rnorm(112), 2), y = round(wander() + rep(rnorm(14), each = 8), 2))
d <- d[-c(8, 15, 16, 41), ]
panel <- list(data = d, table = tests_of(lm(y ~ x + z + factor(year) + firm, d), c(x = "^x", z = "^z", year = "year"),
                                         type = "CR2", cluster = d$firm))
store("robust", list(hc3 = hc3, cr2 = cr2, ar1 = ar1, panel = panel))

# Further questions: each is named by the arguments of `posthoc` that ask it.
set.seed(15)
limits_of <- function(x, ...) {
  s <- as.data.frame(summary(x, infer = TRUE, ...))
  at <- match("SE", names(s))
  frame(estimate = s[[at - 1]], se = s$SE, p = s$p.value, ci_low = pmax(s[[at + 2]], -1e9), ci_high = pmin(s[[at + 3]], 1e9))
}
asked <- function(formula, d, fit, f, by) {
  means <- emmeans(fit, f)
  within <- emmeans(fit, f, by)
  list(formula = formula, data = d, factor = f, by = by,
       ratio = limits_of(pairs(regrid(means, "log")), type = "response"),
       greater = limits_of(pairs(means), side = ">", adjust = "sidak"),
       equivalence = test(pairs(means), delta = 2, adjust = "sidak")$p.value,
       non_inferiority = test(pairs(means), delta = 2, side = "noninferiority", adjust = "sidak")$p.value,
       over_all = limits_of(pairs(within), by = NULL, adjust = "sidak"),
       dunnett_less = limits_of(contrast(means, "trt.vs.ctrl"), side = "<", adjust = "mvt"),
       null = test(means, null = 25)$p.value)
}
d <- units(c(a = 3, b = 2, c = 2), c(4, 8))
moderated <- lm(y ~ a * x + b, d)
three_way <- lm(y ~ a * b * c, d)
long <- measured(c(g = 2), c(t = 3), c(8, 13))
repeated_fit <- aov_car(y ~ g * t + Error(id / t), long)
mixed_fit <- lmer(y ~ g * t + (1 | id), long[-c(3, 9, 20), ])
two <- droplevels(subset(d, a != "a3"))
lower <- function(test) test$p.value[lower.tri(test$p.value, TRUE)]
pillai <- function(test) {
  all <- Manova(lm(cbind(y, x, z) ~ a * b, d))
  frame(term = all$terms, t(sapply(seq_along(all$terms), function(i) setNames(
    test(Re(eigen(solve(all$SSPE, all$SSP[[i]]))$values), all$df[i], all$error.df), c("statistic", "F", "df1", "df2")))))
}
long$dose <- round(runif(nrow(long), 1, 5), 1)
varying <- mmrm(y ~ g * t + dose + us(t | id), long)
store("questions", list(
  designs = list(unbalanced = asked("y ~ a * b * c", d, three_way, "a", "b"), ancova = asked("y ~ a * x + b", d, moderated, "a", "b"),
                 within = asked("y ~ g * t", long, repeated_fit, "t", "g"),
                 mixed = asked("y ~ g * t + (1|id)", long[-c(3, 9, 20), ], mixed_fit, "t", "g")),
  at = estimates(pairs(emmeans(moderated, "a", "x", at = list(x = c(8, 12))))),
  interaction = with(subset(joint_tests(three_way, by = "c"), `model term` == "a:b"), frame(df1, p = p.value)),
  sizes = lapply(c(d = effectsize::cohens_d, g = effectsize::hedges_g), function(f) unlist(f(y ~ a, data = two)[c(1, 3, 4)], use.names = FALSE)),
  dz = with(long, unlist(effectsize::cohens_d(y[t == "t1"] - y[t == "t2"])[c(1, 3, 4)], use.names = FALSE)),
  by_name = list(lsd = lower(PMCMRplus::lsdTest(y ~ a, d)), duncan = lower(PMCMRplus::duncanTest(y ~ a, d)),
                 `dunnett-t3` = lower(PMCMRplus::dunnettT3Test(y ~ a, d))),
  manova = list(pillai = pillai(car:::Pillai), wilks = pillai(car:::Wilks)),
  random_effects = with(as.data.frame(ranef(mixed_fit)), frame(estimate = condval, se = condsd)),
  intercept_test = ranova(mixed_fit)$LRT[2],
  varying = unname(coef(summary(varying))["dose", 1:3]),
  power = c(two = pwr::pwr.t.test(30, 0.5)$power, paired = pwr::pwr.t.test(30, 0.5, type = "paired")$power,
            uneven = pwr::pwr.t2n.test(30, 60, 0.5)$power)))

# Yes-or-no outcomes and counts.
events <- function(formula, d, family, size = NULL) {
  d$w <- if (is.null(size)) 1 else d[[size]]
  model <- as.formula(formula)
  if (grepl("binomial", family)) model <- update(model, cbind(y, w - y) ~ .) else model <- update(model, . ~ . + offset(log(w)))
  fit <- glm(model, family, d, control = list(epsilon = 1e-13, maxit = 100))
  is_quasi <- grepl("quasi", family)
  tests <- function(a) frame(term = rownames(a), statistic = a[[if (is_quasi) 3 else 1]], p = a[[ncol(a)]])[rownames(a) != "Residuals", ]
  sequential <- anova(fit, test = if (is_quasi) "F" else "LRT")[-1, ]
  means <- emmeans(fit, "a", offset = 0, df = if (is_quasi) fit$df.residual else Inf)
  predicted <- predict(fit, transform(d[1:3, ], w = 1), type = "response", se.fit = TRUE)
  list(formula = formula, data = d, family = family, size = size, aic = AIC(fit),
       types = c(list(`1` = frame(term = rownames(sequential), p = sequential[[ncol(sequential)]])),
                 lapply(c(`2` = 2, `3` = 3), function(type) tests(Anova(fit, type = type, test.statistic = if (is_quasi) "F" else "LR")))),
       means = limits_of(means, type = "response")[-3], pairs = limits_of(pairs(regrid(means))),
       ratios = limits_of(pairs(means), type = "response"), predicted = frame(predicted = predicted$fit, se = predicted$se.fit))
}
set.seed(16)
yes_or_no <- function(sizes, n) transform(units(sizes, n), y = rbinom(length(y), 1, plogis((y - mean(y)) / 3)))
out_of <- function(sizes, sd) within(units(sizes, c(5, 8)), { n <- sample(10:30, length(y), TRUE)
  y <- rbinom(length(y), n, plogis(effect(a, 0.5) + rnorm(length(y), 0, sd))) })
counts <- function(sizes, shape) within(units(sizes, c(10, 16)), { n <- z
  y <- rpois(length(y), z * exp(effect(a, 0.4)) * rgamma(length(y), shape, shape)) })
sparse <- rbind(c(1, 14), c(6, 9), c(2, 10))
store("events", list(designs = list(
  two_groups = events("y ~ a", yes_or_no(c(a = 2), c(50, 70)), "binomial"),
  one_way = events("y ~ a", yes_or_no(c(a = 4), c(40, 60)), "binomial"),
  factorial = events("y ~ a * b", yes_or_no(c(a = 3, b = 2), c(30, 50)), "binomial"),
  additive = events("y ~ a + b", yes_or_no(c(a = 3, b = 3), c(15, 30)), "binomial"),
  ancova = events("y ~ a + x", yes_or_no(c(a = 3), c(40, 60)), "binomial"),
  slopes = events("y ~ a * x + b", yes_or_no(c(a = 2, b = 2), c(40, 60)), "binomial"),
  trials = events("y ~ a * b", out_of(c(a = 3, b = 2), 0), "binomial", "n"),
  overdispersed_trials = events("y ~ a + x", out_of(c(a = 3), 1), "quasibinomial", "n"),
  counts = events("y ~ a + x", counts(c(a = 3), 1e6), "poisson"),
  exposure = events("y ~ a * b", counts(c(a = 3, b = 2), 1e6), "poisson", "n"),
  overdispersed_counts = events("y ~ a * b", counts(c(a = 3, b = 2), 1), "quasipoisson", "n")),
  fisher = list(table = sparse, p = fisher.test(sparse)$p.value)))
