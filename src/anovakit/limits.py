"""How large a request may be. Each limit is checked before the memory that it guards is allocated."""

from .errors import AnovakitError

FORMULA_CHARACTERS = 20_000
FORMULA_NESTING = 40
TERMS = 1_024
INTERACTION_ORDER = 10
POLYNOMIAL_DEGREE = 20
MODEL_COLUMNS = 2_500
DESIGN_ENTRIES = 100_000_000  # rows of the reduced design times its columns
WITHIN_CELLS = 1_000
UNSTRUCTURED_CELLS = 16
LINKED_RANDOM_EFFECTS = 3_000  # random effects that crossing or nesting ties into one block
PAIRS = 50_000
PERMUTED_VALUES = 20_000


def at_most(size: int, limit: int, what: str, fix: str) -> None:
    """Refuse a request of `size` things, named by `what`, when it is over `limit`."""
    if size > limit:
        raise AnovakitError(f"This needs {size:,} {what}; the limit is {limit:,}. {fix}")
