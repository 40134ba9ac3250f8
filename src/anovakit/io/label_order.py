"""The order in which a reader expects text labels: by the number in them, by date, or naturally."""

import re
from datetime import datetime
from itertools import product

from natsort import natsort_keygen, ns

from ..errors import AnovakitError, listing
from .quantities import quantities
from .spelling import embedded_numbers

natural_key = natsort_keygen(alg=ns.IGNORECASE)  # t2 comes before t10, and item 1.2 before 1.10
_decimal_key = natsort_keygen(alg=ns.IGNORECASE | ns.FLOAT | ns.NOEXP)
_DECIMAL_AMOUNT = re.compile(r"\d\.\d+ ?[^\d\s.]")  # 0.25 mg

# Digits and then a separator, or an English month. Other labels are spared a try of every format.
_STARTS_LIKE_A_DATE = re.compile(r"\d+[-/. ]|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec", re.IGNORECASE)
_DAY_FORMATS = (
    *("%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d"),  # year first
    *("%d-%m-%Y", "%d/%m/%Y", "%d.%m.%Y", "%d/%m/%y", "%d.%m.%y"),  # day first
    *("%m-%d-%Y", "%m/%d/%Y", "%m.%d.%Y", "%m/%d/%y"),  # month first
    *("%d-%b-%Y", "%d-%b-%y", "%d %b %Y", "%d %B %Y", "%b %d, %Y", "%B %d, %Y"),  # the month by name
    *("%b %Y", "%B %Y", "%m/%Y", "%b-%y", "%b", "%B"),  # no day
)
_TIME_FORMATS = ("", " %H:%M", " %H:%M:%S")
_DATES_SHOWN = 3


def in_reading_order(labels: list[str], name: str) -> list[str]:
    """Sort the distinct labels of the column `name`."""
    numbers = embedded_numbers(labels) or quantities(labels)
    if numbers:
        return [text for _, text in sorted(zip(numbers, labels, strict=True))]
    by_date = _in_date_order(labels, name)
    if by_date:
        return by_date
    key = _decimal_key if any(map(_DECIMAL_AMOUNT.search, labels)) else natural_key
    return sorted(labels, key=lambda text: (key(text), text))  # the text itself parts AA from Aa


def _in_date_order(labels: list[str], name: str) -> list[str] | None:
    """The labels in date order, or None if they are not dates."""
    if not labels or not _STARTS_LIKE_A_DATE.match(labels[0]):
        return None
    # Only the order matters, so several formats may fit as long as they agree on it.
    orders = set()
    for day_format, time_format in product(_DAY_FORMATS, _TIME_FORMATS):
        try:
            dated = sorted((datetime.strptime(text, day_format + time_format), text) for text in labels)
        except ValueError:
            continue
        orders.add(tuple(text for _, text in dated))
    if len(orders) > 1:
        raise AnovakitError(
            f"The dates in `{name}` ({listing(labels, _DATES_SHOWN)}) fall in one order if the day comes first and in "
            "another if the month does. Write them as 2024-01-31, or convert them with `pandas.to_datetime`."
        )
    return list(orders.pop()) if orders else None
