"""A DataFrame that can also tell itself in sentences and go into a document."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from ..aliases import FilePath
from ..document.blocks import Block, Document, Text
from ..document.wording import Wording
from ..errors import AnovakitError
from ..render import html, text


class Telling(NamedTuple):
    """How a table reads. Neither function is called until it is needed, and both must be picklable."""

    wording: Wording
    blocks: Callable[[], Sequence[Block]]  # the typeset table or tables
    paragraphs: Callable[[], Sequence[Text]]
    source: str | None = None  # the fingerprint of the data file, which `save` must not replace


class Table(pd.DataFrame):
    """What follow-ups return: a DataFrame with `apa()` and `save(path)`. Anything derived from it is a plain one."""

    _metadata = ["_telling", "_as_made"]  # noqa: RUF012
    _telling: Telling | None = None
    _as_made: tuple[pd.DataFrame, ...] = ()  # in a tuple, which pandas does not take for a new column

    @classmethod
    def of(cls, frame: pd.DataFrame, telling: Telling) -> "Table":
        table = cls(frame.copy())
        table._as_made = (frame,)
        table._telling = telling
        return table

    @property
    def is_as_made(self) -> bool:
        """Once its cells are changed, the analysis no longer speaks for them."""
        return any(frame.equals(self) for frame in self._as_made)

    @property
    def _told(self) -> Telling:
        if self._telling is None or not self.is_as_made:
            raise AnovakitError("This table is no longer as the analysis made it. Ask for it again.")
        return self._telling

    def apa(self) -> str:
        """The table as APA 7 sentences.

        Returns:
            A paragraph or several.

        >>> import anovakit as ak
        >>> "Dunnett" in ak.anova("y ~ group", ak.example("toxin")).posthoc(control="Ctrl").apa()
        True
        """
        return "\n\n".join(map(str, self._told.paragraphs()))

    def save(self, path: FilePath) -> Path:
        """Write the typeset table to a file, whole or not at all.

        Args:
            path: its suffix picks the format: .docx, .html, .tex, .md, .xlsx or .txt.

        Returns:
            The path.

        >>> import anovakit as ak
        >>> ak.anova("y ~ group", ak.example("toxin")).posthoc().save("pairs.md").name
        'pairs.md'
        """
        from .writing import write

        return write(path, self)


class TypesetTable(Table):
    """A table whose rows are for programs, and which people are shown as it would be printed."""

    def _document(self) -> Document:
        return Document("", tuple(self._told.blocks()), self._told.wording.captions)

    def __repr__(self) -> str:
        return text.for_terminal(text.render(self._document())) if self.is_as_made else repr(pd.DataFrame(self))

    def _repr_html_(self) -> str:
        return html.fragment(self._document()) if self.is_as_made else self.to_html()
