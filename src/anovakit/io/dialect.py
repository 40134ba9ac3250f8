"""How the lines of a text file part into fields."""

import csv
import re
from collections import Counter
from typing import NamedTuple

from ..errors import AnovakitError
from .cells import QUOTED_NA

_SEPARATORS = ",;\t|"
_SNIFFED_CHARACTERS = 5_000  # the sniffer parses its sample once for each dialect that it tries
_EXCEL_HINT = re.compile(r'"?sep=(.)"?[ \t]*$')  # a first line such as sep=;
_QUOTED_FIELD = re.compile(r'"[^"]*"')
_WIDE_GAP = re.compile(r"(?<=\S) {2,}(?=\S)")


class Dialect(NamedTuple):
    sep: str
    has_hint: bool = False  # its first line only names the separator
    is_aligned: bool = False  # two spaces or more part the fields, which may hold single ones
    quotes_labels: bool = False  # so that a quoted "NA" is one

    def prepared(self, text: str) -> str:
        """Whole lines, as a CSV parser can take them."""
        # Looking for one character is many times faster than replacing it, or than looking for several.
        for mark in "\ufeff\x1a":  # a byte order mark, and DOS's end of file
            if mark in text:
                text = text.replace(mark, "")
        if self.is_aligned:
            text = _WIDE_GAP.sub(self.sep, text)
        if self.quotes_labels and '"' in text and '"NA"' in text:  # a stand-in, since the parser drops the quotes
            within_field = rf"[^{re.escape(self.sep)}\n]"
            text = re.sub(rf'(?<!{within_field})"NA"(?!{within_field})', QUOTED_NA, text)
        return text


def dialect_of(lines: list[str], sep: object) -> Dialect:
    """From a file's first lines."""
    hint = _EXCEL_HINT.match(lines[0].lstrip("\ufeff")) if lines else None
    content = [line for line in lines[bool(hint) :] if line.strip() and not line.startswith("#")]
    if sep is not None:
        dialect = Dialect(_checked(sep))
    elif hint:
        dialect = Dialect(hint[1])
    else:
        dialect = _guessed(content)
    return dialect._replace(has_hint=bool(hint), quotes_labels=_has_bare_field(content, dialect.sep))


def _checked(sep: object) -> str:
    if sep == "\\t":  # a tab as it arrives from a shell
        return "\t"
    if not isinstance(sep, str) or len(sep) != 1:
        raise AnovakitError(f'`sep` is one character, such as ";", not {sep!r}.')
    return sep


def _guessed(lines: list[str]) -> Dialect:
    candidates = [sep for sep in _SEPARATORS if sum(sep in line for line in lines) > len(lines) / 3]
    if len(candidates) > 1:
        import clevercsv  # a fifth of a second, so only where there is a choice

        sample = "".join(line[:_SNIFFED_CHARACTERS] for line in lines)
        sniffed = clevercsv.Sniffer().sniff(sample, delimiters=candidates)
        return Dialect(sniffed.delimiter if sniffed and sniffed.delimiter else candidates[0])
    if candidates:
        return Dialect(candidates[0])
    by_spaces = [len(row) for row in csv.reader(map(str.strip, lines), delimiter=" ", skipinitialspace=True)]
    by_gaps = [len(_WIDE_GAP.split(line)) for line in lines]
    if _regularity(by_gaps) >= max(_regularity(by_spaces), 0.5):
        return Dialect("\t", is_aligned=True)
    return Dialect(" " if _regularity(by_spaces) > 0.5 else ",")


def _regularity(field_counts: list[int]) -> float:
    """The share of the lines that have the usual number of fields, if that is two or more."""
    counts = Counter(count for count in field_counts if count > 1)
    return max(counts.values(), default=0) / max(len(field_counts), 1)


def _has_bare_field(lines: list[str], sep: str) -> bool:
    """Whether some field stands without quotes. Where every field has them, they say nothing about "NA"."""
    mark = re.escape(sep)
    quotes_emptied = _QUOTED_FIELD.sub('"', "".join(lines))
    bare_field = rf'(?m)(^|{mark})[^"{mark}\n]+({mark}|$)'  # no quotation mark from one separator to the next
    return re.search(bare_field, quotes_emptied) is not None
