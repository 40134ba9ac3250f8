"""The arguments `labels=`, `levels=` and `language=`."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TypeAlias, get_args

import pandas as pd

from ..aliases import Label
from ..document.naming import Language, Naming
from ..errors import AnovakitError, one_of
from ..followups.lookup import resolve
from ..io.columns import label, tidy

Labels: TypeAlias = Mapping[str, str] | None
LevelNames: TypeAlias = Mapping[str, Mapping[Label, str] | Sequence[Label]] | None


def orders_of(levels: LevelNames) -> dict[str, tuple[str, ...]]:
    """Each factor's levels as printed, in the order given."""
    if levels is None:
        return {}
    if not isinstance(levels, Mapping) or not all(map(pd.api.types.is_list_like, levels.values())):
        raise AnovakitError('`levels=` is a dict by factor: {"arm": ["b", "a"]}, or {"arm": {"b": "placebo", ...}}.')
    return {tidy(factor): tuple(tidy(label(level)) for level in given) for factor, given in levels.items()}


def naming_of(
    labels: Labels, levels: LevelNames, language: Language, names: Iterable[str], from_file: Mapping[str, str]
) -> Naming:
    """`names` are the variables of the analysis. One dict can serve several analyses, so other keys are let be."""
    one_of("language", language, get_args(Language))
    if labels is not None and not (isinstance(labels, Mapping) and all(isinstance(x, str) for x in labels.values())):
        raise AnovakitError('`labels=` is a dict of texts by column, such as {"len": "tooth length (µm)"}.')
    names = list(names)
    texts = _by_name(from_file, names) | _by_name(labels or {}, names)
    if labels and not _by_name(labels, names):
        resolve("variable in `labels=`", tidy(next(iter(labels))), tuple(names))
    shown = {}
    for factor, given in _by_name(levels or {}, names).items():
        if isinstance(given, Mapping):
            shown[factor] = {tidy(label(level)): tidy(text) for level, text in given.items()}
            if len(set(shown[factor].values())) < len(given):
                raise AnovakitError(
                    f"`levels=` shows two levels of `{factor}` alike. To merge them, recode the column."
                )
    return Naming({name: tidy(text) for name, text in texts.items() if tidy(text)}, shown, language)


def _by_name(given: Mapping, names: Sequence[str]) -> dict:
    """Keyed as the formula spells each name, which may differ from the column in case."""
    exact = {tidy(key): value for key, value in given.items()}
    folded = {key.casefold(): value for key, value in exact.items()}
    return {name: exact.get(name, folded[name.casefold()]) for name in names if name.casefold() in folded}
