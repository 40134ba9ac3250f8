"""Write a report to a file, whole or not at all."""

import os
import shutil
from pathlib import Path
from secrets import token_hex

from ..aliases import FilePath
from ..errors import AnovakitError, listing
from ..io.read import fingerprint
from .export import FORMATS, Export


def destination(path: FilePath, *sources: str | None) -> Path:
    """The path, once it is known to pick a format and not to be a data file, by their fingerprints."""
    target = Path(os.path.expanduser(path)) if isinstance(path, str | os.PathLike) else Path()
    if target.suffix.lower() not in FORMATS:
        raise AnovakitError(f"The suffix of {str(path)!r} picks no format. Use one of {listing(FORMATS, 12)}.")
    if target.exists() and fingerprint(target) in filter(None, sources):
        raise AnovakitError(f"{target} is the data file. Save the report under another name.")
    return target


def save(export: Export, target: Path) -> Path:
    write_atomically(target, FORMATS[target.suffix.lower()](export))
    return target


def write_atomically(target: Path, content: str | bytes) -> None:
    real = target.resolve()
    # Beside the target, so that it can be moved there in one step and gets that folder's access rights.
    draft = real.with_name(f".anovakit-{token_hex(8)}")
    try:
        try:
            draft.write_bytes(content if isinstance(content, bytes) else content.encode(errors="replace"))
            if real.exists():
                shutil.copymode(real, draft)
            os.replace(draft, real)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise AnovakitError(
            f"{target} could not be written ({error.strerror}). Check that its folder exists and can be written "
            "to, and that the file is not open in another program."
        ) from None
