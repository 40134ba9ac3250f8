"""The method for each outcome: the first rule that applies, and whose test can be computed."""

from dataclasses import dataclass

import numpy as np

from ..aliases import Array
from ..engines.model import Model
from ..methods.method import Method, Obstacle
from .candidates import Candidates, candidates
from .evidence import Checks, deciding_checks, gather
from .rules import Evidence, Rule, prefers_box, rules


@dataclass(frozen=True)
class Decision:
    candidates: Candidates
    checks: Checks
    evidence: Evidence | None  # None where a method was named and no report is wanted
    rules: list[Rule]
    methods: list[Method]  # what each rule calls for
    obstacles: dict[Method, Obstacle]  # of the methods that some outcome called for and could not have
    chosen: Array  # (m,) positions in `rules`

    @property
    def rule(self) -> Rule:
        """The first outcome's, like `method` and `robust`."""
        return self.rules[self.chosen[0]]

    @property
    def method(self) -> Method:
        return self.methods[self.chosen[0]]

    @property
    def robust(self) -> Method | None:
        """The robust test that these data get, if they get one."""
        options = self.candidates
        is_boxed = options.boxed and self.evidence and prefers_box(self.evidence.shape, self.evidence.spread)[0]
        return options.boxed if is_boxed else options.robust

    def outcomes_of_each(self) -> list[tuple[Method, Array]]:
        """Each method that was chosen, with the positions of its outcomes."""
        return [
            (method, np.flatnonzero(np.array([other == method for other in self.methods])[self.chosen]))
            for method in dict.fromkeys(self.methods[position] for position in np.unique(self.chosen))
        ]


def decide(model: Model, requested: Method | None, check: bool = True) -> Decision:
    """`check=False` skips the assumption checks where the method was given and no report is wanted."""
    options = candidates(model)
    checks = Checks([], [], [])
    evidence = None
    if check or requested is None:
        checks = deciding_checks(model, options)
        evidence = gather(model, options, checks, with_rivals=requested is None)
    if requested is None and evidence:
        ordered = rules(evidence)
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
    return Decision(options, checks, evidence, ordered, methods, obstacles, np.argmax(usable, axis=0))
