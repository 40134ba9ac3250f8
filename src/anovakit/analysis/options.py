"""The caller's choices about the analysis."""

from dataclasses import dataclass
from numbers import Integral, Real

from ..errors import AnovakitError, one_of

METHODS = ("auto", "classical", "welch", "kruskal", "friedman", "hc3", "permutation")
RANKED = ("kruskal", "friedman")
ROBUST = ("welch", "hc3")


def check_alpha(alpha: object) -> None:
    if not isinstance(alpha, Real) or not 1e-12 <= float(alpha) < 1:
        raise AnovakitError(f"`alpha` is a probability between 0 and 1, such as 0.05, not {alpha!r}.")


@dataclass(frozen=True)
class Options:
    ss_type: int = 2
    method: str = "auto"
    correction: str = "auto"
    missing: str = "auto"
    alpha: float = 0.05
    df_method: str = "auto"
    seed: int = 0

    def __post_init__(self) -> None:
        one_of("ss_type", int(self.ss_type) if isinstance(self.ss_type, Integral) else self.ss_type, (1, 2, 3))
        one_of("method", self.method, METHODS)
        one_of("correction", self.correction, ("auto", "gg", "hf", "none"))
        one_of("missing", self.missing, ("auto", "drop", "model"))
        one_of("df_method", self.df_method, ("auto", "satterthwaite", "kenward-roger"))
        check_alpha(self.alpha)
        if not isinstance(self.seed, Integral) or self.seed < 0:
            raise AnovakitError(f"`seed` is a whole number of 0 or more, not {self.seed!r}.")
