"""The caller's choices about an analysis."""

from dataclasses import dataclass
from numbers import Integral, Real
from typing import Literal, TypeAlias, get_args

from .errors import AnovakitError, one_of

SsType: TypeAlias = Literal[1, 2, 3]
Correction: TypeAlias = Literal["auto", "gg", "hf", "none"]
Missing: TypeAlias = Literal["auto", "drop", "model"]
DfMethod: TypeAlias = Literal["auto", "satterthwaite", "kenward-roger"]
Family: TypeAlias = Literal["auto", "gaussian", "binomial", "poisson"]
Like: TypeAlias = Literal["spss", "afex"]

_SMALLEST_ALPHA = 1e-12  # below this, 1 - alpha has too few digits for a critical value


def check_alpha(alpha: object) -> None:
    if not isinstance(alpha, Real) or not _SMALLEST_ALPHA <= float(alpha) < 1:
        raise AnovakitError(f"`alpha` is a probability between 0 and 1, such as 0.05, not {alpha!r}.")


@dataclass(frozen=True)
class Options:
    """The arguments of `anova` that do not describe the data."""

    ss_type: SsType = 2
    method: str | None = None  # the name that was asked for; None leaves it to the automatic choice
    correction: Correction = "auto"
    missing: Missing = "auto"
    alpha: float = 0.05
    df_method: DfMethod = "auto"
    seed: int = 0
    like: Like | None = None
    family: Family = "auto"

    def __post_init__(self) -> None:
        ss_type = int(self.ss_type) if isinstance(self.ss_type, Integral) else self.ss_type  # numpy's integers too
        one_of("ss_type", ss_type, get_args(SsType))
        one_of("correction", self.correction, get_args(Correction))
        one_of("missing", self.missing, get_args(Missing))
        one_of("df_method", self.df_method, get_args(DfMethod))
        one_of("family", self.family, get_args(Family))
        check_alpha(self.alpha)
        if not isinstance(self.seed, Integral) or self.seed < 0:
            raise AnovakitError(f"`seed` is a whole number of 0 or more, not {self.seed!r}.")
