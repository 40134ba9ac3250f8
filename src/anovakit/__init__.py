"""A formula and a table in, one checked ANOVA or regression report out.

>>> import anovakit as ak
>>> ak.anova("y ~ group", ak.example("toxin")).table.statistic.round(2).tolist()
[26.09]
"""

from importlib import import_module
from typing import TYPE_CHECKING

from .errors import AnovakitError

if TYPE_CHECKING:
    from .api.examples import example
    from .api.front import anova, anova_from_summary, compare, regress
    from .api.many import anova_many, manova
    from .api.planning import Power, power
    from .api.report import Report
    from .api.summaries import group_table, model_table
    from .api.table import Table
    from .api.writing import write
    from .io.read import read

__version__ = "0.1.0"
__all__ = [
    "AnovakitError",
    "Power",
    "Report",
    "Table",
    "anova",
    "anova_from_summary",
    "anova_many",
    "compare",
    "example",
    "group_table",
    "manova",
    "model_table",
    "power",
    "read",
    "regress",
    "write",
]

# Names load on first use, so that `anovakit --help` does not wait for statsmodels.
_HOMES = {
    "Power": "api.planning",
    "Report": "api.report",
    "Table": "api.table",
    "anova": "api.front",
    "anova_from_summary": "api.front",
    "anova_many": "api.many",
    "compare": "api.front",
    "example": "api.examples",
    "group_table": "api.summaries",
    "manova": "api.many",
    "model_table": "api.summaries",
    "power": "api.planning",
    "read": "io.read",
    "regress": "api.front",
    "write": "api.writing",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'anovakit' has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)


def __dir__() -> list[str]:
    return __all__
