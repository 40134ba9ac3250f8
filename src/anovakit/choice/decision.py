"""The method for each outcome: the first rule that applies, and whose test can be computed."""

from dataclasses import dataclass

import numpy as np

from ..aliases import Array
from ..engines.model import Model
from ..formula.terms import Term
from ..methods.method import Method, Obstacle, Tests
from .candidates import Candidates, candidates
from .evidence import Checks, deciding_checks, gather
from .rules import Rule, rules


@dataclass(frozen=True)
class Decision:
    candidates: Candidates
    checks: Checks
    rules: list[Rule]
    methods: list[Method]  # what each rule calls for
    obstacles: dict[Method, Obstacle]  # of the methods that some outcome called for and could not have
    chosen: Array  # (m,) positions in `rules`

    @property
    def rule(self) -> Rule:
        """The first outcome's, like `method`."""
        return self.rules[self.chosen[0]]

    @property
    def method(self) -> Method:
        return self.methods[self.chosen[0]]

    def tests(self, model: Model, term: Term) -> Tests:
        """The term's test under each outcome's own method."""
        first, *others = dict.fromkeys(self.methods[position] for position in np.unique(self.chosen))
        merged = first.test(model, model.hypotheses[term])
        for method in others:
            own = method.test(model, model.hypotheses[term])
            is_own = np.array([other == method for other in self.methods])[self.chosen]
            merged = Tests(*(np.where(is_own, new, old) for new, old in zip(own, merged, strict=True)))
        return merged


def decide(model: Model, requested: Method | None, check: bool = True) -> Decision:
    """`check=False` skips the assumption checks where the method was given and no report is wanted."""
    options = candidates(model)
    checks = deciding_checks(model, options) if check or requested is None else Checks([], [])
    if requested is None:
        ordered = rules(gather(model, options, checks))
    else:
        ordered = [Rule("requested", "requested", np.ones(model.outcomes, dtype=bool))]
    roles = {**options._asdict(), "requested": requested}
    methods = [roles[rule.calls_for] for rule in ordered]

    # Leverages cost a pass over the rows, so a method is asked for its obstacle only once a rule calls for it.
    called_for = {method for rule, method in zip(ordered, methods, strict=True) if rule.applies.any()}
    obstacles = {method: obstacle for method in called_for if (obstacle := method.obstacle(model))}
    usable = [
        rule.applies & ~obstacles[method].blocks if method in obstacles else rule.applies
        for rule, method in zip(ordered, methods, strict=True)
    ]
    return Decision(options, checks, ordered, methods, obstacles, np.argmax(usable, axis=0))
