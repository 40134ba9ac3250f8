"""A bar for work that takes over a second: in a notebook or on a terminal, and never in a log."""

import sys

from tqdm import tqdm


def progress(unit: str, total: int | None = None) -> tqdm:
    hidden = False if "ipykernel" in sys.modules else None  # None lets tqdm look
    return tqdm(total=total, unit=f" {unit}", delay=1, leave=False, disable=hidden)
