"""A text file, a compressed one or a stream, as decoded text that can be read more than once."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, cast

import chardet
from pandas.io.common import get_handle, infer_compression

from .. import limits
from ..errors import AnovakitError
from ..message import Message, message

_SAMPLE_BYTES = 100_000
_BETWEEN_LABELS = re.compile(rb"[,;\t\r\n]|\d+\.\d+")


def is_compressed(file: Path) -> bool:
    return infer_compression(file, "infer") is not None


@contextmanager
def opened(source: Path | IO) -> Iterator[IO[bytes]]:
    if not isinstance(source, Path):
        content = source.read()
        yield io.BytesIO(content.encode() if isinstance(content, str) else content)
    elif is_compressed(source):
        with get_handle(source, "rb", compression="infer", is_text=False) as handles:
            content = handles.handle.read(limits.UNPACKED_BYTES + 1)
        limits.at_most(len(content), limits.UNPACKED_BYTES, "unpacked bytes or more", "Unpack the file first.")
        yield io.BytesIO(content)
    else:
        with source.open("rb") as file:
            yield file


def _sample(file: IO[bytes]) -> bytes:
    """Text beyond ASCII, which may come late in the file. Each label counts once, or it would not read as language."""
    blocks = iter(lambda: file.read(_SAMPLE_BYTES) + file.readline(_SAMPLE_BYTES), b"")
    block = next((block for block in blocks if not block.isascii() or b"\0" in block), b"")
    return b" ".join(dict.fromkeys(_BETWEEN_LABELS.split(block)))


@contextmanager
def decoded(source: Path | IO, name: str, encoding: str | None) -> Iterator[tuple[IO[str], list[Message]]]:
    """With a note where the encoding is a guess."""
    notes = []
    with opened(source) as file:
        if encoding is None:
            guess = chardet.detect(_sample(file), encoding_era=chardet.EncodingEra.MODERN_WEB, prefer_superset=True)
            encoding = guess["encoding"]
            if encoding is None:
                raise AnovakitError(
                    f"{name} is not text in an encoding that can be recognised. If it is a workbook or an SPSS or "
                    'Stata file, give it its own suffix; otherwise name the encoding, as in `encoding="utf-16-le"`.'
                )
            if not encoding.lower().startswith("utf"):
                notes.append(message("encoding", encoding=encoding))
            file.seek(0)
        try:
            with io.TextIOWrapper(cast(io.BufferedReader, file), encoding) as text:
                yield text, notes
        except (LookupError, UnicodeError) as error:
            raise AnovakitError(f"{name} cannot be read as {encoding}: {error}. Name another `encoding=`.") from None
