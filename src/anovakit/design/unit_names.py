"""What a column's name says about its part in a study."""

import re

_UNITS = "blo(c|ck|que)|blk|site|batch|plate|litter|cage|subj|subject|participant|patient|id|블록|블럭"
_PLACES = "rep|replicat(e|ion)|cent(er|re)|loc|location|strat(um|a)|row|col|column|rowpos|colpos|panell?ist|rater|반복"
_ENDING = "s?([ ._]?(id|no|number))?"
_UNIT = re.compile(f"({_UNITS}){_ENDING}", re.IGNORECASE)
_LAYOUT = re.compile(f"({_UNITS}|{_PLACES}){_ENDING}", re.IGNORECASE)


def names_units(name: str) -> bool:
    """Whole numbers under such a name tell units apart, however many there are and however unevenly they repeat."""
    return _UNIT.fullmatch(name) is not None


def names_layout(name: str) -> bool:
    """A factor of such a name is adjusted for, and is not what the study is about."""
    return _LAYOUT.fullmatch(name) is not None
