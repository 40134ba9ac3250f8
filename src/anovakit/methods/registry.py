"""The methods that `method=` can name. Where two share a name, they suit different designs."""

from typing import Literal, TypeAlias

from .autoregressive import Autoregressive
from .classical import Classical
from .clustered import Clustered, ClusteredMixed
from .method import Method
from .panel import Panel
from .permutation import Permutation
from .ranks import Friedman, Kruskal
from .sandwich import Sandwich
from .welch import Welch

MethodName: TypeAlias = Literal["auto", "classical", "welch", "kruskal", "friedman", "hc3", "cr2", "ar1", "permutation"]

METHODS: tuple[Method, ...] = (
    Classical(),
    Welch(),
    Kruskal(),
    Friedman(),
    Permutation(),
    Sandwich(),
    Clustered(),
    ClusteredMixed(),
    Panel(),
    Autoregressive(),
)
