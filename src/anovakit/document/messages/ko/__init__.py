"""Korean."""

import re
import unicodedata
from collections.abc import Sequence, Sized

from . import figures, notes, paper, planning, reasons, results, summaries, tables

_PARTS = (results, reasons, notes, tables, figures, paper, summaries, planning)
SENTENCES = {key: template for part in _PARTS for key, template in part.SENTENCES.items()}

# Each as it is after a consonant, and after a vowel.
_PARTICLES = {("은", "는"), ("이", "가"), ("을", "를"), ("과", "와")}
_LATIN_WORD = re.compile(r"[A-Za-z]+$")
_FINALS = 28  # Unicode orders the syllables by their final consonant, with none first
_RIEUL = 8
# The last syllable of each as read aloud. 십, 백, 천 and 만 take the same particles as 영.
_READINGS = dict(zip("0123456789lmnr%²³°ε", "영일이삼사오육칠팔구엘엠엔알트곱곱도론", strict=True))
# English endings that keep a final consonant in Korean: level 레벨, time 타임, group 그룹, weight 웨이트 does not.
_ENDS_IN_RIEUL = re.compile(r"(l|le)$")
_ENDS_IN_CONSONANT = re.compile(r"(m|n|ng|[aeiouy][mn]e|ck|[^aeiou][aeiou][pkc]|oup|ook|[^aeiou][aou]t|\b[a-z]{1,2}b)$")


def agree(fact: object, forms: Sequence[str], before: str) -> str:
    """Of a pair of particles, the one for the last sound of `before`. Else the first form for one thing or for True."""
    first, second = forms[:2]
    if first == f"으{second}":
        return second if _final_consonant(before) in (0, _RIEUL) else first
    if (first, second) in _PARTICLES or first in (f"이{second}", f"이었{second[1:]}"):
        return first if _final_consonant(before) else second
    count = len(fact) if isinstance(fact, Sized) else fact
    return first if count == 1 else second


def _final_consonant(text: str) -> int:
    """Its place in Unicode's order, or 0 if the text, read aloud, ends in a vowel."""
    spoken = _spoken(text)
    word = _LATIN_WORD.search(spoken)
    if word and not word[0][-1].isupper() and re.search("[aeiouy]", word[0].lower()) and len(word[0]) > 1:
        ending = word[0].lower()
        return _RIEUL if _ENDS_IN_RIEUL.search(ending) else int(bool(_ENDS_IN_CONSONANT.search(ending)))
    if word and word[0] in ("kg", "mg"):
        return _final_consonant("그램")
    last = _READINGS.get(spoken[-1:].lower(), spoken[-1:])
    return (ord(last) - ord("가")) % _FINALS if "가" <= last <= "힣" else 0


def _spoken(text: str) -> str:
    """Without what is not read before a particle: closing brackets with their content, quotes and punctuation."""
    text = unicodedata.normalize("NFC", text)  # macOS may store a syllable as its letters
    while text and not (text[-1].isalnum() or text[-1] in _READINGS):
        aside = _last_aside(text)
        text = text[:aside] if aside > 0 else text[:-1]
    return text


def _last_aside(text: str) -> int:
    """Where the bracket that ends the text opens, or -1."""
    if text[-1] not in ")]":
        return -1
    depth = 0
    for position in reversed(range(len(text))):
        depth += (text[position] in ")]") - (text[position] in "([")
        if not depth:
            return position
    return -1
