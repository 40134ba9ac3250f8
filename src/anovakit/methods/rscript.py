"""The parts of an R script that every method shares. The user's text reaches it only as escaped string literals."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..aliases import Array
from ..design.scores import level_scores
from ..engines.model import Model
from ..formula.syntax import Node
from ..formula.terms import Term, spell
from ..formula.variables import function_name
from ..io.columns import label

if TYPE_CHECKING:
    from .method import Tests

_LINE = re.compile(r"(?=.{99})(.{1,97},) ")  # textwrap takes seconds over a long column
MOST_WRITTEN_DF = 100  # of a hypothesis, whose weights a script holds as numbers
_PLAIN_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]*")
_KEYWORDS = ("if", "else", "repeat", "while", "function", "for", "in", "next", "break")
_CONSTANTS = ("TRUE", "FALSE", "NULL", "Inf", "NaN", "NA")
_TAKEN = ("Error", "value", "variable", "unit", "cell", "contrast", "emmean")  # by afex, emmeans or the script


class RFollowUp(NamedTuple):
    """A follow-up that the report shows."""

    kind: str  # "pairs", "trend", "slopes" or "simple_effects"
    variable: str
    by: Term
    at: Mapping[str, list[float]]


def string(text: str) -> str:
    """An R string literal in ASCII, which reads the same in any locale."""
    characters = []
    for character in text:
        if character in '"\\':
            characters.append(f"\\{character}")
        elif " " <= character <= "~":
            characters.append(character)
        else:
            characters.append(f"\\U{{{ord(character):x}}}")
    return f'"{"".join(characters)}"'


def vector(values: Iterable[float]) -> str:
    return _LINE.sub(r"\1\n  ", f"c({', '.join(map(repr, values))})")


def matrix(values: Array) -> str:
    return f"matrix({vector(values.ravel().tolist())}, {len(values)}, byrow = TRUE)"


def _is_safe(name: str) -> bool:
    return bool(_PLAIN_NAME.fullmatch(name)) and name not in (*_KEYWORDS, *_CONSTANTS, *_TAKEN)


class RScript:
    """Spells a model's data, names and formulas in R."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self._plan = model.plan
        self._rows = model.study.require_rows("The R script")
        given = dict.fromkeys(
            [model.plan.outcome, *model.plan.formula.variables, *self._rows.codes, *self._rows.numbers]
        )
        self.names = {name: name if _is_safe(name) else f"v.{i}" for i, name in enumerate(given)}
        self.outcome = self.names[model.plan.outcome]

    def data(self) -> Iterator[str]:
        """The lines that build the data frame `d`, with a row a value."""
        plan = self._plan
        rows = self._rows
        w = rows.y.shape[2]
        yield f"d <- data.frame({self.outcome} = {vector(rows.y.ravel().tolist())})"
        for name, codes in rows.codes.items():
            yield self._factor(name, codes.repeat(w))
        within = np.tile(self.model.study.combinations(plan.repeated), (len(rows), 1))
        for name, codes in zip(plan.repeated, within.T, strict=True):
            yield self._factor(name, codes)
        for name, values in rows.numbers.items():
            yield f"d${self.names[name]} <- {vector(values.repeat(w).tolist())}"
        if plan.subject:
            yield f"d$unit <- {self.combined(plan.subject)}"
        for name in filter(self._is_precomputed, plan.covariates):
            yield f"d${self.names[name]} <- with(d, c({self.centred(name)}))"
        if renamed := [f"{safe} = {string(name)}" for name, safe in self.names.items() if name != safe]:
            yield f"print(c({', '.join(renamed)}))  # the original names"

    def _factor(self, name: str, codes: Array) -> str:
        labels = ""  # ids are given as numbers, so that the script names nobody
        if name in self._plan.factors:
            levels = (string(label(value)) for value in self.model.study.levels[name])
            labels = f",\n  labels = c({', '.join(levels)})"
        return f"d${self.names[name]} <- factor({vector((codes + 1).tolist())}{labels})"

    def _is_precomputed(self, name: str) -> bool:
        """afex takes no expressions, and needs its covariates centred."""
        return bool(self._plan.repeated) and not self._plan.formula.variables[name].degree

    def combined(self, names: Term) -> str:
        return f"interaction({', '.join(f'd${self.names[name]}' for name in names)}, drop = TRUE)"

    def _code(self, node: Node) -> str:
        if node.kind == "name":
            return self.names[node.value]
        if node.kind == "number":
            return node.value
        code = self._code(node.args[0])
        if node.kind == "chain":
            for symbol, operand in node.links():
                code += f" {symbol.replace('**', '^')} {self._code(operand)}"
            return code
        if node.kind in ("+", "-"):
            return f"{node.kind}{code}"
        learned = self.model.study.covariates.learned
        if node in learned:
            centre, scale = map(float, learned[node])
            return f"((({code}) - {centre!r}) / {scale!r})"
        function = function_name(node)
        return f"({code})" if function == "I" else f"{function}({code})"

    def expression(self, name: str) -> str:
        variable = self._plan.formula.variables[name]
        if variable.degree:
            raw = ", raw = TRUE" if variable.raw_powers else ""
            return f"poly({self._code(variable.node)}, {variable.degree}{raw})"
        return self.names[name] if variable.is_column else f"I({self._code(variable.node)})"

    def centred(self, name: str) -> str:
        """A covariate less its value at the columns' means."""
        centres = self.model.study.covariates.centres(name)
        if self._plan.formula.variables[name].degree:
            return f"scale({self.expression(name)}, {vector(centres)}, FALSE)"
        return f"I({self.expression(name)} - {centres[0]!r})"

    def _variable(self, name: str, centred: bool) -> str:
        if name in self._plan.factors or self._is_precomputed(name):
            return self.names[name]
        return self.centred(name) if centred else self.expression(name)

    def term(self, term: Term, centred: bool = False) -> str:
        return ":".join(self._variable(name, centred) for name in term)

    def formula(self, terms: Iterable[Term], *extra: str, centred: bool = False) -> str:
        parts = [*(self.term(term, centred) for term in terms), *extra]
        if not self._plan.formula.intercept:
            parts.insert(0, "0")
        return f"{self.outcome} ~ {' + '.join(parts)}"

    @property
    def one_way_formula(self) -> str:
        return f"{self.outcome} ~ {self.names[self._plan.factors[0]]}"

    def classical_table(self, corrections: Sequence[str] = ()) -> Iterator[str]:
        """Fit by least squares and print the F table, for repeated measures under each of the corrections."""
        plan = self._plan
        if not plan.repeated:
            yield from self.linear_model()
            return
        yield from self.about_type_one("afex")
        within = " * ".join(self.names[name] for name in plan.repeated)
        formula = self.formula(plan.coded_terms, f"Error(unit / ({within}))")
        yield f"fit <- afex::aov_car({formula}, d, type = {max(self.model.options.ss_type, 2)}, factorize = FALSE)"
        yield "try(print(summary(fit)))  # uncorrected, with Mauchly's test and both corrections"
        for correction in corrections or ["none"]:
            spelt = correction if correction == "none" else correction.upper()
            yield f'try(print(anova(fit, correction = "{spelt}", es = "pes")))'

    def about_type_one(self, package: str) -> Iterator[str]:
        if self.model.options.ss_type == 1:
            yield f"# {package} has no Type I tests. Its Type II differs from the report's where cells differ in size."

    def linear_model(self, anova_arguments: str = "") -> Iterator[str]:
        ss_type = self.model.options.ss_type
        yield f"fit <- lm(terms({self.formula(self._plan.terms)}, keep.order = TRUE), d)"
        yield (
            "result <- anova(fit)" if ss_type == 1 else f"result <- car::Anova(fit, type = {ss_type}{anova_arguments})"
        )
        yield "print(result)"

    def _grid(self, asked: RFollowUp, fit: str, arguments: str) -> str:
        """The call of emmeans that gives a follow-up's means or slopes."""
        by = " * ".join(self.names[name] for name in asked.by)
        # Centred covariates are held at 0, and the others at their columns' means.
        centred = [f"{self.names[name]} = 0" for name in self._plan.covariates if self._is_precomputed(name)]
        centred += [f"{self.names[name]} = {vector(values)}" for name, values in asked.at.items()]
        held = f", at = list({', '.join(centred)})" if centred else ""
        common = f"cov.keep = character(){held}{arguments}"
        variable = self.names[asked.variable]
        if asked.kind == "slopes":
            return f"emmeans::emtrends({fit}, ~ {by or 1}, var = {string(variable)}, delta.var = 1e-7, {common})"
        return f"emmeans::emmeans({fit}, ~ {variable}{f' | {by}' if by else ''}, {common})"

    def contrasts(self, asked: RFollowUp, fit: str = "fit", arguments: str = "") -> str:
        """An emmeans object with the follow-up's estimates."""
        grid = self._grid(asked, fit, arguments)
        if asked.kind == "pairs":
            return f"pairs({grid})"
        if asked.kind == "trend":
            scores = level_scores(asked.variable, self.model.study.levels[asked.variable])
            return f"emmeans::contrast({grid}, as.data.frame(poly({vector(scores.tolist())}, 2)[, 1:2]))"
        return grid

    def can_print(self, asked: RFollowUp) -> bool:
        """emmeans' simple effects are other tests, and it cannot follow a covariate through afex's centring."""
        has_covariate = asked.kind == "slopes" or not set(asked.by) <= set(self._plan.factors)
        return asked.kind in ("pairs", "trend", "slopes") and not (has_covariate and self._plan.repeated)

    def too_large(self, term: Term) -> str:
        return f"# Not printed: the robust test of {self.term(term)}, whose weights are too many to write out."

    def left_out(self, follow_ups: Sequence[RFollowUp], why: str) -> Iterator[str]:
        for asked in follow_ups:
            yield f"# Not printed: the {asked.kind.replace('_', ' ')} of {string(asked.variable)}, since {why}."

    def emmeans_follow_ups(self, follow_ups: Sequence[RFollowUp], arguments: str = "") -> Iterator[str]:
        if follow_ups and self.model.way_back:
            yield "# Differences are on the model's scale. The report's ratios are their antilogarithms."
        for asked in follow_ups:
            yield f"print(summary({self.contrasts(asked, arguments=arguments)}, infer = TRUE), digits = 8)"

    def cluster_robust_follow_ups(self, follow_ups: Sequence[RFollowUp], kind: str, cluster: str) -> Iterator[str]:
        yield f"long <- lm({self.formula(self._plan.terms)}, d)"
        for asked in follow_ups:
            yield f"asked <- {self.contrasts(asked, 'long')}"
            yield "known <- !is.na(summary(asked)$SE)"
            yield f'result <- clubSandwich::linear_contrast(long, "{kind}", cluster = {cluster},'
            yield "  contrasts = unname(asked@linfct[known, !is.na(coef(long)), drop = FALSE]))"
            yield self.tested(asked, "asked@grid[known, , drop = FALSE]")

    def tested(self, asked: RFollowUp, labels: str) -> str:
        """Print the `Est`, `SE` and `df` of `result`, with p."""
        p = "2 * pt(-abs(Est / SE), df)"
        if asked.kind == "pairs":
            levels = len(self.model.study.levels[asked.variable])
            p = f"ptukey(sqrt(2) * abs(Est / SE), {levels}, df, lower.tail = FALSE)"
        return f"print(with(result, data.frame({labels}, Est, SE, df, p = {p})))"

    def cluster_robust_tests(self, tests: Mapping[Term, "Tests"], kind: str, cluster: str) -> Iterator[str]:
        """Each term's Hotelling test by clubSandwich, on the model's columns in an orthonormal basis."""
        model = self.model
        cells = model.study.cells
        columns = model.design.rank * len(cells.basis)
        formula = self.formula(self._plan.terms)
        yield f"X <- model.matrix(terms({formula}, keep.order = TRUE), d)"
        yield f"X <- X[, sort(qr(X)$pivot[seq_len({columns})]), drop = FALSE]"
        yield f"robust <- lm(d${self.outcome} ~ 0 + X)"
        yield f'V <- clubSandwich::vcovCR(robust, cluster = {cluster}, type = "{kind}")'
        yield "# The report's hypotheses, as weights on the rows."
        x = model.design.dense()
        for term, test in tests.items():
            hypothesis = model.hypotheses[term]
            if test.correction[0] == "box":
                yield f"# {self.term(term)} has Box's approximation in the report, which clubSandwich lacks."
            elif hypothesis.df > MOST_WRITTEN_DF:
                yield self.too_large(term)
            elif hypothesis.df:
                weights = np.kron(hypothesis.between @ x.T, hypothesis.within @ cells.basis.T)
                yield f"print({string(spell(term))})"
                yield f'print(data.frame(clubSandwich::Wald_test(robust, {matrix(weights)} %*% X, V, test = "HTZ")))'

    def coefficients(self, summary: str) -> Iterator[str]:
        """The treatment-coded coefficients, where the report leads with them."""
        if self._plan.reads_as_regression and not self._plan.within:
            yield 'options(contrasts = c("contr.treatment", "contr.treatment"))'
            yield f"print({summary})"
