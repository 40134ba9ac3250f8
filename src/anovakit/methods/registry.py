"""The methods that `method=` can name."""

from typing import Literal, TypeAlias

from .classical import Classical
from .method import Method
from .permutation import Permutation
from .ranks import Friedman, Kruskal
from .sandwich import Sandwich
from .welch import Welch

MethodName: TypeAlias = Literal["auto", "classical", "welch", "kruskal", "friedman", "hc3", "permutation"]

METHODS: dict[str, Method] = {
    method.name: method for method in (Classical(), Welch(), Kruskal(), Friedman(), Permutation(), Sandwich())
}
