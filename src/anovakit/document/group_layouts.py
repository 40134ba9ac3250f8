"""Outcomes by factors, as printed tables and as sentences."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from ..analysis.breakdowns import Breakdown, Group
from ..analysis.finding import Test
from ..analysis.ordering import LETTERS
from ..message import Level, Message, message
from .blocks import GLUE, Table, Text
from .numbers import fixed, p_value, places_for
from .typesetting import Column, Typesetter
from .wording import Wording

_SYMBOLS = {"t": "head.t", "F": "symbol.F", "permuted_F": "symbol.F", "H": "symbol.H", "chi2": "symbol.chi2"}


def group_tables(wording: Wording, breakdowns: Sequence[Breakdown]) -> list[Table]:
    """Many outcomes by one factor make one table. Otherwise each outcome has its own."""
    by_outcome = _by_outcome(breakdowns)
    if len(by_outcome) > 1 and len({breakdown.factor for breakdown in breakdowns}) == 1:
        return [_groups_across(wording, breakdowns)]
    return [_groups_down(wording, own) for own in by_outcome]


def _by_outcome(breakdowns: Sequence[Breakdown]) -> list[list[Breakdown]]:
    outcomes = dict.fromkeys(breakdown.outcome for breakdown in breakdowns)
    return [[breakdown for breakdown in breakdowns if breakdown.outcome == outcome] for outcome in outcomes]


def _groups_across(wording: Wording, breakdowns: Sequence[Breakdown]) -> Table:
    """The "Table 1" of a paper: a column for each level."""
    setter, naming = Typesetter(wording, 0), wording.naming
    heights = [1 + len(breakdown.categories) for breakdown in breakdowns]
    names = []
    for breakdown in breakdowns:
        kind = "counts" if breakdown.categories else "median" if breakdown.of_ranks else "mean"
        names.append(wording.line(f"groups.row.{kind}", outcome=breakdown.outcome))
        names += [2 * GLUE + naming.level(breakdown.outcome, category) for category in breakdown.categories]
    columns = [setter.labels("groups.head.variable", names)]
    has_gaps = len({tuple(group.n for group in breakdown.groups) for breakdown in breakdowns}) > 1
    is_lettered = any(breakdown.chains for breakdown in breakdowns)
    for position, level in enumerate(_level_names(wording, breakdowns[0], is_lettered)):
        cells = []
        for breakdown in breakdowns:
            group = breakdown.groups[position]
            cells += ["", *_counts(group)] if breakdown.categories else [_centre(breakdown, group, "{} ({})")]
        n = max(breakdown.groups[position].n for breakdown in breakdowns)
        size = wording.text(message("groups.head.size", n=n))
        columns.append(Column(Text.of([*Text.plain(f"{level} ").runs, *size.runs]), cells, True))
    if has_gaps:
        columns.append(setter.figures("head.n", _on_top((f"{breakdown.n:,}" for breakdown in breakdowns), heights)))
    columns += _test_columns(setter, breakdowns, heights)
    notes = [*_notes(breakdowns, "outcome"), *[message("groups.note.gaps")] * has_gaps]
    return setter.table(message("groups.title.across", factor=breakdowns[0].factor), columns, *notes)


def _groups_down(wording: Wording, breakdowns: Sequence[Breakdown]) -> Table:
    """The table of a thesis: a row for each level of each characteristic."""
    setter, naming = Typesetter(wording, 0), wording.naming
    outcome, categories = breakdowns[0].outcome, breakdowns[0].categories
    heights = [len(breakdown.levels) for breakdown in breakdowns]
    groups = [(breakdown, group) for breakdown in breakdowns for group in breakdown.groups]
    levels = [name for breakdown in breakdowns for name in _level_names(wording, breakdown, bool(breakdown.chains))]
    columns = [
        setter.labels("groups.head.factor", _on_top((naming.name(each.factor) for each in breakdowns), heights)),
        setter.labels("groups.head.level", levels),
        setter.figures("groups.head.counts", (_count(group.n, group.share) for _, group in groups)),
    ]
    notes = list(_notes(breakdowns, "factor"))
    if categories:
        for category, *cells in zip(categories, *(_counts(group) for _, group in groups), strict=True):
            columns.append(Column(Text.plain(naming.level(outcome, category)), cells, True))
        notes.insert(0, message("groups.note.counts", outcome=outcome))
    else:
        ranked = [breakdown.factor for breakdown in breakdowns if breakdown.of_ranks]
        head = "groups.head.median" if len(ranked) == len(breakdowns) else "groups.head.mean"
        columns.append(setter.figures(head, (_centre(*each, "{} ± {}") for each in groups)))
        if 0 < len(ranked) < len(breakdowns):
            notes.insert(0, message("groups.note.medians", names=ranked))
    columns += _test_columns(setter, breakdowns, heights)
    sizes = {breakdown.n for breakdown in breakdowns}
    factors = breakdowns[0].factor if len(breakdowns) == 1 else message("groups.characteristics")
    title = message("groups.title.down", outcome=outcome, factors=factors)
    if len(sizes) == 1:
        return setter.table(message("groups.title.sized", title=title, n=sizes.pop()), columns, *notes)
    return setter.table(title, columns, *notes, message("groups.note.gaps"))


def _level_names(wording: Wording, breakdown: Breakdown, is_lettered: bool) -> list[str]:
    names = [wording.naming.level(breakdown.factor, level) for level in breakdown.levels]
    return [f"{letter}. {name}" for name, letter in zip(names, LETTERS, strict=False)] if is_lettered else names


def _on_top(cells: Iterable[str], heights: Sequence[int]) -> list[str]:
    """Each cell in the first row of its block."""
    return [line for cell, height in zip(cells, heights, strict=True) for line in (cell, *[""] * (height - 1))]


def _count(count: int, percent: float) -> str:
    return f"{count:,} ({fixed(percent, 1)})" if fixed(percent) else ""


def _counts(group: Group) -> list[str]:
    return list(map(_count, group.counts, group.percents))


def _places(breakdown: Breakdown) -> int:
    return places_for(*(group.sd for group in breakdown.groups))


def _centre(breakdown: Breakdown, group: Group, pattern: str) -> str:
    """The median with its quartiles after a test of ranks; else the mean and SD in the `pattern`."""
    places = _places(breakdown)
    if group.n < 2:
        return fixed(group.mean, places)
    if breakdown.of_ranks:
        low, median, high = (fixed(value, places) for value in group.quartiles)
        return f"{median} [{low}, {high}]"
    return pattern.format(fixed(group.mean, places), fixed(group.sd, places))


def _test_columns(setter: Typesetter, breakdowns: Sequence[Breakdown], heights: Sequence[int]) -> list[Column]:
    wording = setter.wording
    tests = [breakdown.test for breakdown in breakdowns]
    kinds = {test.kind.partition(".")[0] for test in tests}
    symbols = [message(key) for key in dict.fromkeys(key for kind, key in _SYMBOLS.items() if kind in kinds)]
    head = wording.text(message("groups.head.statistic", symbols=symbols))
    return [
        Column(head, _on_top((fixed(test.statistic) for test in tests), heights), True),
        setter.figures("head.p", _on_top((p_value(test.p, wording.alpha) for test in tests), heights)),
        setter.labels("groups.head.order", _on_top((breakdown.order for breakdown in breakdowns), heights)),
    ]


def _notes(breakdowns: Sequence[Breakdown], named_by: str) -> Iterator[Message]:
    """Which test and which procedure served which variables."""
    tests: dict[str, list[str]] = defaultdict(list)
    procedures: dict[str, list[str]] = defaultdict(list)
    untested: list[str] = []
    for breakdown in breakdowns:
        name = getattr(breakdown, named_by)
        (tests[breakdown.title] if breakdown.title else untested).append(name)
        if breakdown.procedure:
            procedures[f"procedure.{breakdown.procedure}"].append(name)
    for key, used in (("groups.note.tests", tests), ("groups.note.pairs", procedures)):
        if used:
            yield message(key, uses=[message("groups.use", name=message(name), names=used[name]) for name in used])
    if any(breakdown.chains for breakdown in breakdowns):
        yield message("groups.note.order")
    if untested:
        yield message("groups.note.untested", names=untested)


def group_paragraphs(wording: Wording, breakdowns: Sequence[Breakdown]) -> list[Text]:
    """One for each outcome; or one in all, where there is one factor."""
    is_one_factor = len({breakdown.factor for breakdown in breakdowns}) == 1
    return [
        wording.for_paper.text(*(sentence for each in own for sentence in _sentences(each, wording.alpha)))
        for own in ([breakdowns] if is_one_factor else _by_outcome(breakdowns))
    ]


def phrase_of(test: Test) -> Message:
    if test.kind.startswith("fisher"):
        return message("groups.test.p", p=test.p)
    return message(f"test.{test.kind}", df=test.df2, **test._asdict())


def _sentences(breakdown: Breakdown, alpha: float) -> Iterator[Message]:
    about = {"outcome": breakdown.outcome, "factor": breakdown.factor}
    if not breakdown.title:
        yield message("groups.untested", **about)
        return
    is_significant = breakdown.test.p < alpha
    key = "groups.differed" if is_significant else "groups.alike"
    key += ".counts" if breakdown.categories else ""
    yield message(key, **about, method=message(breakdown.title), test=phrase_of(breakdown.test))
    levels = [Level(breakdown.factor, level) for level in breakdown.levels]
    if breakdown.procedure:
        chains = []
        for chain in breakdown.chains:
            tiers = [message("groups.tier", levels=[levels[code] for code in tier]) for tier in chain]
            chains.append(message("groups.chain", tiers=tiers))
        procedure = message(f"procedure.{breakdown.procedure}")
        yield message("groups.order" if chains else "groups.no_pair", procedure=procedure, chains=chains)
    elif is_significant and not breakdown.categories:
        yield _two_groups(breakdown, levels)


def _two_groups(breakdown: Breakdown, levels: Sequence[Level]) -> Message:
    """Ranks may differ where medians do not, so only means are called higher."""
    seen = [(level, group) for level, group in zip(levels, breakdown.groups, strict=True) if group.n]
    described = []
    for level, group in sorted(seen, key=lambda pair: -pair[1].mean):
        kind = "median" if breakdown.of_ranks else "mean" if group.n > 1 else "single"
        facts = {"mean": group.mean, "sd": group.sd, "median": group.quartiles[1], "places": _places(breakdown)}
        described.append(message(f"groups.level.{kind}", level=[level], **facts))
    return message("groups.medians" if breakdown.of_ranks else "groups.higher", high=described[0], low=described[1])
