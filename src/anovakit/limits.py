"""How large a request may be. Each limit is checked before the memory that it guards is allocated."""

from .errors import AnovakitError

FORMULA_CHARACTERS = 20_000  # room for a thousand long column names
FORMULA_NESTING = 40  # the parser recurses, and must stay within Python's stack
TERMS = 1_024  # ten factors, fully crossed
INTERACTION_ORDER = 10  # an interaction of k variables has 2**k margins
POLYNOMIAL_DEGREE = 20  # far past the degree at which raw powers become collinear
MODEL_COLUMNS = 2_500  # besides those of the absorbed term. The time of a fit grows with the cube of this
INVERTED_DF = 5_000  # of one Wald test, which inverts their covariance
LEVELS = 1_000_000  # of a factor, or their combinations where each is listed
DESIGN_ENTRIES = 100_000_000  # rows of the reduced design times its columns: 800 MB of float64
WITHIN_CELLS = 1_000  # each between cell keeps a square matrix of this size
UNSTRUCTURED_CELLS = 16  # k cells have k (k + 1) / 2 covariances to estimate
LINKED_RANDOM_EFFECTS = 6_000  # that crossing or nesting ties into one block, besides those of the largest term
UNPACKED_BYTES = 500_000_000  # of a compressed file or a workbook
PAIRS = 50_000  # every pair of some 300 levels
PERMUTED_VALUES = 20_000  # every permutation goes through all of them


def at_most(size: int, limit: int, what: str, fix: str) -> None:
    """Refuse a request of `size` things, named by `what`, when it is over `limit`."""
    if size > limit:
        raise AnovakitError(f"This needs {size:,} {what}; the limit is {limit:,}. {fix}")
