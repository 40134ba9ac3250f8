"""The parts of an R script that every method shares. The user's text reaches it only as escaped string literals."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from textwrap import fill
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..aliases import Array
from ..engines.model import Model
from ..formula.syntax import Node
from ..formula.terms import Term, spell
from ..formula.variables import function_name
from ..io.columns import label

if TYPE_CHECKING:
    from .method import Tests

_WIDTH = 100
_PLAIN_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]*")
_KEYWORDS = ("if", "else", "repeat", "while", "function", "for", "in", "next", "break")
_CONSTANTS = ("TRUE", "FALSE", "NULL", "Inf", "NaN", "NA")
_TAKEN = ("Error", "value", "variable", "unit", "cell", "contrast", "emmean")  # by afex, emmeans or the script


class RPairs(NamedTuple):
    """Pairs that the report shows."""

    factor: str
    procedure: str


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
    return fill(f"c({', '.join(map(repr, values))})", _WIDTH, subsequent_indent="  ", break_on_hyphens=False)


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
            yield f"d${self.names[name]} <- with(d, c(scale({self.expression(name)}, scale = FALSE)))"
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

    def term(self, term: Term) -> str:
        return ":".join(self.names[name] if self._is_precomputed(name) else self.expression(name) for name in term)

    def formula(self, terms: Iterable[Term], *extra: str) -> str:
        parts = [*map(self.term, terms), *extra]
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
        within = " * ".join(self.names[name] for name in plan.repeated)
        formula = self.formula(plan.coded_terms, f"Error(unit / ({within}))")
        yield f"fit <- afex::aov_car({formula}, d, type = {max(self.model.options.ss_type, 2)}, factorize = FALSE)"
        yield "try(print(summary(fit)))  # uncorrected, with Mauchly's test and both corrections"
        for correction in corrections or ["none"]:
            spelt = correction if correction == "none" else correction.upper()
            yield f'try(print(anova(fit, correction = "{spelt}", es = "pes")))'

    def linear_model(self, anova_arguments: str = "") -> Iterator[str]:
        ss_type = self.model.options.ss_type
        yield f"fit <- lm(terms({self.formula(self._plan.terms)}, keep.order = TRUE), d)"
        yield (
            "result <- anova(fit)" if ss_type == 1 else f"result <- car::Anova(fit, type = {ss_type}{anova_arguments})"
        )
        yield "print(result)"

    def emmeans_pairs(self, pairs: Sequence[RPairs], arguments: str = "") -> Iterator[str]:
        for factor, procedure in pairs:
            means = f"emmeans::emmeans(fit, ~ {self.names[factor]}, cov.keep = character(){arguments})"
            yield f"print(pairs({means}, adjust = {string(procedure)}))"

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
            elif hypothesis.df:
                weights = np.kron(hypothesis.between @ x.T, hypothesis.within @ cells.basis.T)
                yield f"print({string(spell(term))})"
                yield f'print(clubSandwich::Wald_test(robust, {matrix(weights)} %*% X, V, test = "HTZ"), digits = 10)'

    def coefficients(self, summary: str) -> Iterator[str]:
        """The treatment-coded coefficients, where the report leads with them."""
        if self._plan.reads_as_regression and not self._plan.within:
            yield 'options(contrasts = c("contr.treatment", "contr.treatment"))'
            yield f"print({summary})"
