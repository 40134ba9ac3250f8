"""What a column's name says about its part in a study."""

import re

_UNITS = "blo(c|ck|que)|blk|site|batch|plate|litter|cage|subj|subject|participant|patient|id|블록|블럭"
_PLACES = "rep|replicat(e|ion)|cent(er|re)|loc|location|strat(um|a)|row|col|column|rowpos|colpos|panell?ist|rater|반복"
_CLUSTERS = "school|class|classroom|firm|company|hospital|clinic|village|county|variety|genotype"
_ENDING = "s?([ ._]?(id|no|number))?"
_UNIT = re.compile(f"({_UNITS}){_ENDING}", re.IGNORECASE)
_CLUSTER = re.compile(f"({_CLUSTERS}){_ENDING}", re.IGNORECASE)
_ID = re.compile(r".*([ ._](?i:id)|[a-z](ID|Id))")
_CLOCK = re.compile("time|date|year|quarter|month|week|day|hour|period|t|날짜|연도|시점", re.IGNORECASE)
_MOST_STEPS = 30  # of a measure that shares a cluster's name, as years of school do
_LAYOUT = re.compile(f"({_UNITS}|{_PLACES}){_ENDING}", re.IGNORECASE)


def names_units(name: str, distinct: int) -> bool:
    """Whole numbers under such a name tell units apart, however many there are and however unevenly they repeat."""
    return bool(_UNIT.fullmatch(name) or _ID.fullmatch(name) or (distinct > _MOST_STEPS and _CLUSTER.fullmatch(name)))


def names_layout(name: str) -> bool:
    """A factor of such a name is adjusted for, and is not what the study is about."""
    return _LAYOUT.fullmatch(name) is not None


def names_a_clock(name: str) -> bool:
    return _CLOCK.fullmatch(name) is not None
