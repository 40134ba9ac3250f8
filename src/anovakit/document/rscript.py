"""An R script that reproduces a report. The user's text reaches it only as escaped string literals."""

import re
from collections.abc import Iterable, Iterator
from textwrap import fill
from typing import Any

import numpy as np

from ..aliases import Array
from ..analysis.review import Review
from ..formula.syntax import Node
from ..formula.terms import Term, spell
from ..formula.variables import function_name
from ..io.columns import label
from .vocabulary import design_name, df_name

_RESERVED = {"if", "else", "repeat", "while", "function", "for", "in", "next", "break", "TRUE", "FALSE", "NULL"}
_RESERVED |= {"Inf", "NaN", "NA", "Error", "value", "variable", "unit", "cell", "contrast", "emmean"}
_WELCH_JAMES = """\
# Johansen's (1980) test that L %*% means %*% t(M) = 0, where each cell has its own covariance.
# With few values for its df, Box's approximation takes its place.
welch_james <- function(L, M, box) {
  groups <- lapply(split(as.data.frame(Y), cell), as.matrix)
  K <- kronecker(L, M)
  q <- nrow(K)
  parts <- lapply(seq_along(groups), function(i)
    kronecker(tcrossprod(L[, i]), M %*% cov(groups[[i]]) %*% t(M)) / nrow(groups[[i]]))
  total <- Reduce(`+`, parts)
  estimate <- K %*% unlist(lapply(groups, colMeans))
  result <- function(F, df1, df2) c(F = F, df1 = df1, df2 = df2, p = pf(F, df1, df2, lower.tail = FALSE))
  size <- sum(diag(total))
  if (box) return(result(sum(estimate^2) / size, size^2 / sum(total^2),
                         size^2 / sum(mapply(function(V, g) sum(V^2) / (nrow(g) - 1), parts, groups))))
  W <- solve(total)
  A <- sum(mapply(function(V, g) (sum(diag(W %*% V %*% W %*% V)) + sum(diag(W %*% V))^2) / (nrow(g) - 1),
                  parts, groups)) / 2
  result(drop(t(estimate) %*% W %*% estimate) / (q + 2 * A - 6 * A / (q + 2)), q, q * (q + 2) / (3 * A))
}"""


def string(text: str) -> str:
    plain = (
        c if " " <= c <= "~" and c not in '"\\' else f"\\{c}" if c in '"\\' else f"\\U{{{ord(c):x}}}" for c in text
    )
    return f'"{"".join(plain)}"'


def _vector(values: Iterable[Any]) -> str:
    return fill(f"c({', '.join(map(repr, values))})", 100, subsequent_indent="  ", break_on_hyphens=False)


def _matrix(values: Array) -> str:
    return f"matrix({_vector(values.ravel().tolist())}, {len(values)}, byrow = TRUE)"


class _Script:
    def __init__(self, review: Review) -> None:
        self.review, self.found, self.plan, self.study = review, review.found, review.plan, review.found.study
        self.rows = self.study.bound.rows
        given = list(
            dict.fromkeys([self.plan.outcome, *self.plan.formula.variables, *self.rows.codes, *self.rows.numbers])
        )
        self.names = {
            name: name if re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", name) and name not in _RESERVED else f"v.{i}"
            for i, name in enumerate(given)
        }
        self.y = self.names[self.plan.outcome]

    def data(self) -> Iterator[str]:
        study, rows, w = self.study, self.rows, self.rows.y.shape[2]
        yield f"d <- data.frame({self.y} = {_vector(rows.y.ravel().tolist())})"
        within = dict(
            zip(self.plan.repeated, np.tile(study.combinations(self.plan.repeated), (len(rows), 1)).T, strict=True)
        )
        for name, codes in ({name: codes.repeat(w) for name, codes in rows.codes.items()} | within).items():
            labels = ""  # ids are given as numbers, so that the script names nobody
            if name in self.plan.factors:
                labels = f",\n  labels = c({', '.join(string(label(value)) for value in study.levels[name])})"
            yield f"d${self.names[name]} <- factor({_vector((codes + 1).tolist())}{labels})"
        for name, values in rows.numbers.items():
            yield f"d${self.names[name]} <- {_vector(values.repeat(w).tolist())}"
        if self.plan.subject:
            yield f"d$unit <- {self.combined(self.plan.subject)}"
        for name in self.plan.covariates if self.plan.repeated else ():
            if not self.plan.formula.variables[name].degree:
                yield f"d${self.names[name]} <- with(d, c(scale({self.expression(name)}, scale = FALSE)))"
        renamed = [f"{safe} = {string(name)}" for name, safe in self.names.items() if name != safe]
        if renamed:
            yield f"print(c({', '.join(renamed)}))  # the original names"

    def combined(self, names: Term) -> str:
        return f"interaction({', '.join(f'd${self.names[name]}' for name in names)}, drop = TRUE)"

    def code(self, node: Node) -> str:
        if node.kind in ("name", "number"):
            return self.names[node.value] if node.kind == "name" else node.value
        inner = self.code(node.args[0])
        if node.kind == "chain":
            return inner + "".join(
                f" {symbol.replace('**', '^')} {self.code(operand)}" for symbol, operand in node.links()
            )
        if node in self.study.covariates.learned:
            centre, scale = map(float, self.study.covariates.learned[node])
            return f"((({inner}) - {centre!r}) / {scale!r})"
        return f"{node.kind}{inner}" if node.kind in "+-" else f"{function_name(node).replace('I', '')}({inner})"

    def expression(self, name: str) -> str:
        variable = self.plan.formula.variables[name]
        if variable.degree:
            return f"poly({self.code(variable.node)}, {variable.degree}{', raw = TRUE' * variable.raw_powers})"
        return self.names[name] if variable.is_column else f"I({self.code(variable.node)})"

    def term(self, term: Term) -> str:
        computed = self.plan.repeated
        return ":".join(
            self.names[name] if computed and not self.plan.formula.variables[name].degree else self.expression(name)
            for name in term
        )

    def formula(self, terms: Iterable[Term], *extra: str) -> str:
        parts = [*["0"] * (not self.plan.formula.intercept), *map(self.term, terms), *extra]
        return f"{self.y} ~ {' + '.join(parts)}"

    def model(self) -> Iterator[str]:
        plan, ss_type = self.plan, self.found.options.ss_type
        if plan.unstructured:
            kenward = ', method = "Kenward-Roger", vcov = "Kenward-Roger-Linear"' * (
                df_name(self.found) == "Kenward-Roger"
            )
            yield f"d$cell <- {self.combined(plan.within)}"
            yield f"fit <- mmrm::mmrm({self.formula(plan.terms, 'us(cell | unit)')}, d{kenward})"
            yield f"result <- car::Anova(fit, type = {max(ss_type, 2)})"
        elif plan.is_mixed_model:
            random = (
                f"({' + '.join([str(int(term.intercept)), *map(self.expression, term.slopes)])} | "
                f"{':'.join(self.names[name] for name in term.group)})"
                for term in plan.formula.random
            )
            yield f"fit <- lmerTest::lmer({self.formula(plan.terms, *random)}, d)"
            yield f"result <- anova(fit, type = {ss_type}, ddf = {string(df_name(self.found))})"
            yield 'emmeans::emm_options(lmer.df = "satterthwaite", lmerTest.limit = Inf)'
        elif plan.repeated:
            within = " * ".join(self.names[name] for name in plan.repeated)
            formula = self.formula(plan.coded_terms, f"Error(unit / ({within}))")
            yield f"fit <- afex::aov_car({formula}, d, type = {max(ss_type, 2)}, factorize = FALSE)"
            yield "try(print(summary(fit)))  # uncorrected, with Mauchly's test and both corrections"
            applied = {
                str(r.correction[0])
                for t, r in self.found.results.items()
                if len(self.found.model.hypotheses[t].within) > 1
            }
            for correction in sorted(applied) or ["none"]:
                name = correction if correction == "none" else correction.upper()
                yield f'try(print(anova(fit, correction = "{name}", es = "pes")))'
            return
        else:
            yield f"fit <- lm(terms({self.formula(plan.terms)}, keep.order = TRUE), d)"
            aliased = bool(self.found.model.design.null.size)
            robust = ', white.adjust = "hc3"' * (self.found.method == "hc3" and not aliased)
            if self.found.method == "hc3" and (aliased or ss_type == 1):
                yield "# car has no HC3 test for this model, so this is the classical table."
            yield f"result <- {'anova(fit)' if ss_type == 1 else f'car::Anova(fit, type = {ss_type}{robust})'}"
        yield "print(result)"

    def chosen(self) -> Iterator[str]:
        method, plan = self.found.method, self.plan
        boxed = any(result.correction[0] == "box" for result in self.found.results.values())
        if method == "hc3" and self.found.model.design.null.size:
            return
        if method == "hc3" and boxed:
            yield "# Terms that the report marks Box have that approximation there, and the Wald test above."
        group = self.names[plan.factors[0]] if plan.factors else ""
        if method == "welch" and plan.is_one_way and not (boxed or plan.repeated):
            yield f"print(oneway.test({self.y} ~ {group}, d))"
            yield f"summary(PMCMRplus::gamesHowellTest({self.y} ~ {group}, d))"
        elif method == "welch":
            design, cells = self.found.model.design, self.study.cells
            yield _WELCH_JAMES
            yield f"Y <- matrix(d${self.y}, ncol = {len(cells.basis)}, byrow = TRUE)"
            yield f"cell <- rep(seq_len({len(cells.n)}), {_vector(cells.n.tolist())})"
            for term, hypothesis in self.found.model.hypotheses.items():
                if hypothesis.df:
                    between, within = (
                        hypothesis.between @ design.basis.T * design.weight,
                        hypothesis.within @ cells.basis.T,
                    )
                    box = str(self.found.results[term].correction[0] == "box").upper()
                    yield f"print({string(spell(term))})"
                    yield f"print(welch_james({_matrix(between)},\n  {_matrix(within)}, {box}))"
        elif method == "kruskal":
            yield f"print(kruskal.test({self.y} ~ {group}, d))"
            yield f'summary(PMCMRplus::kwAllPairsDunnTest({self.y} ~ {group}, d, p.adjust.method = "holm"))'
        elif method == "friedman":
            yield f"print(friedman.test({self.y} ~ {group} | unit, d))"
            yield f"print(pairwise.wilcox.test(d${self.y}, d${group}, paired = TRUE))"
        elif method == "permutation":
            yield "# The F statistics above were tested by permutation, whose p-values depend on the random stream."
        else:
            robust = ', vcov. = car::hccm(fit, type = "hc3")' * (method == "hc3")
            for item in self.review.follow_ups:
                if item.kind == "pairs":
                    means = f"emmeans::emmeans(fit, ~ {self.names[item.subject]}, cov.keep = character(){robust})"
                    yield f"print(pairs({means}, adjust = {string(item.table['method'].iloc[0])}))"
        if (plan.regression or not plan.factors) and not plan.within:
            yield 'options(contrasts = c("contr.treatment", "contr.treatment"))'
            summary = "lmtest::coeftest(update(fit), vcov. = car::hccm)" if method == "hc3" else "summary(update(fit))"
            yield f"print({summary})"


def r_script(review: Review) -> str:
    script = _Script(review)
    head = [
        f"# {design_name(review.plan)}, as anovakit ran it. The data below are the rows that it analysed.",
        'options(contrasts = c("contr.sum", "contr.poly"), digits = 10)',
    ]
    return "\n".join([*head, "", *script.data(), "", *script.model(), *script.chosen()]) + "\n"
