"""The command line: arguments and exit codes."""

import argparse
import gc
import io
import os
import sys
from typing import TYPE_CHECKING, Any, TypeAlias

from . import __version__
from .errors import AnovakitError

if TYPE_CHECKING:
    from .api.report import Report

Arguments: TypeAlias = dict[str, Any]  # as argparse gives and takes them

_EXAMPLES = """examples:
  anovakit demo
  anovakit anova "score ~ method * gender" study.csv
  anovakit anova "score ~ group * time" study.csv --subject id -o report.html
  anovakit anova "score ~ time" study.xlsx --wide t0,t1,t2 --within time
  anovakit anova "rating ~ drink * mood" study.sav --wide a,b,c,d --within drink=beer,wine --within mood=good,bad
  anovakit anova "y ~ dose" trial.csv --posthoc dose --control placebo
  anovakit regress "yield ~ clusters" grapes.xlsx --json
  anovakit power --groups 4 --f 0.25 --power 0.8
"""
_READING = ("sheet", "encoding", "sep", "decimal", "skip_rows")
_DESIGN = ("subject", "within", "wide", "covariates")
_FITTING = (
    "ss_type",
    "method",
    "alpha",
    "df_method",
    "seed",
    "correction",
    "missing",
    "like",
    "between",
    "family",
    "trials",
    "exposure",
    "language",
)


def _parser() -> argparse.ArgumentParser:
    style: Arguments = {"epilog": _EXAMPLES, "formatter_class": argparse.RawDescriptionHelpFormatter}
    parser = argparse.ArgumentParser(
        "anovakit", description="A formula and a table in, one checked report out.", **style
    )
    parser.add_argument("--version", action="version", version=f"anovakit {__version__}")
    commands = parser.add_subparsers(dest="command", required=True)

    def command(name: str, purpose: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=purpose, description=purpose, argument_default=argparse.SUPPRESS, **style)

    _output(command("demo", "analyse a textbook example"))
    anova = _model(command("anova", "analysis of variance: between, repeated, mixed, ANCOVA"))
    names: Arguments = {"nargs": "+", "action": "extend", "metavar": "NAME"}
    design = anova.add_argument_group("design (separate several names by commas)")
    design.add_argument("--subject", **names, help="who was measured repeatedly; group,id where ids restart")
    design.add_argument("--within", **names, help="within factors; with --wide also NAME=LEVEL,LEVEL,...")
    design.add_argument("--wide", **names, help="the outcome's columns, where each subject has one row")
    design.add_argument("--between", metavar="NAME", help="with --wide, the factor whose groups the columns are")
    design.add_argument("--covariates", **names, help="numeric columns to take as slopes")
    design.add_argument("--correction", help="for sphericity: auto, gg, hf or none")
    design.add_argument("--missing", help="incomplete subjects: auto, drop or model")
    _model(command("regress", "linear regression"))
    power = command("power", "solve for whichever of --n, --f and --power is left out")
    power.add_argument("--groups", type=int, nargs="+", help="the number of groups, or the levels of factors a, b, ...")
    for name, kind, purpose in (
        ("n", int, "the size of each group"),
        ("f", float, "Cohen's f"),
        ("eta2-partial", float, "the effect as a paper's partial eta squared"),
        ("eta2", float, "the effect as eta squared, in place of --f"),
        ("d", float, "the effect as Cohen's d, for two groups or two measurements"),
        ("covariate-r2", float, "the share of the error that a covariate explains"),
        ("dropout", float, "the share that is expected to drop out"),
        ("power", float, "such as 0.8"),
        ("alpha", float, "default 0.05"),
        ("term", str, "of a factorial design, such as a or a:b"),
        ("measurements", int, "how often each subject is measured"),
        ("effect", str, "within, between or interaction"),
        ("correlation", float, "between measurements; default 0.5"),
        ("epsilon", float, "sphericity; default 1"),
        ("predictors", int, "the size of a regression"),
        ("tested", int, "how many of the predictors are tested"),
    ):
        power.add_argument(f"--{name}", type=kind, help=purpose)
    power.add_argument("--json", action="store_true", help="print JSON")
    return parser


def _output(parser: argparse.ArgumentParser) -> None:
    output = parser.add_argument_group("output")
    output.add_argument(
        "-o", "--output", metavar="FILE", action="append", help="save as .html .docx .md .tex .xlsx .json .txt or .R"
    )
    output.add_argument("--style", choices=("report", "manuscript"), help="of the saved file; default report")
    output.add_argument("--language", help="en or ko")
    output.add_argument("--label", "--labels", action="append", metavar="NAME=TEXT", help="how to show a variable")
    output.add_argument(
        "--levels", action="append", metavar="FACTOR=A,B", help="their order; A:TEXT also says how to show one"
    )
    output.add_argument("--json", action="store_true", help="print JSON")
    output.add_argument("--apa", action="store_true", help="print APA sentences and a methods paragraph")


def _model(parser: argparse.ArgumentParser) -> argparse.ArgumentParser:
    parser.add_argument("formula", help='such as "score ~ group * time"')
    parser.add_argument("file", help=".csv, .xlsx, .sav, .dta, .parquet and others; - for standard input")
    parser.add_argument("--ss-type", type=int, help="1, 2 (default) or 3")
    parser.add_argument("--method", help="auto, classical, welch, hc3, cr2, ar1, kruskal, friedman or permutation")
    parser.add_argument("--like", help="spss or afex, for that program's defaults")
    parser.add_argument("--family", help="auto, gaussian, binomial or poisson")
    parser.add_argument("--trials", metavar="NAME", help="the column of trials behind a count of successes")
    parser.add_argument("--exposure", metavar="NAME", help="the column of time or area behind a count")
    parser.add_argument("--alpha", type=float, help="default 0.05")
    parser.add_argument("--df-method", help="for mixed models: auto, satterthwaite or kenward-roger")
    parser.add_argument("--seed", type=int, help="of the permutations")
    _output(parser)
    pairs = parser.add_argument_group("pairwise comparisons")
    pairs.add_argument("--posthoc", metavar="FACTOR", help="compare this factor's levels")
    pairs.add_argument("--by", metavar="FACTOR", help="at each level of this one")
    pairs.add_argument("--posthoc-method", metavar="NAME", help="tukey, games-howell, dunnett, holm, bonferroni, ...")
    pairs.add_argument("--control", metavar="LEVEL", help="compare with this level only")
    reading = parser.add_argument_group("reading (found from the file unless given)")
    reading.add_argument("--sheet", help="a workbook's sheet")
    reading.add_argument("--encoding")
    reading.add_argument("--sep", help="the separator of fields")
    reading.add_argument("--decimal", help=". or ,")
    reading.add_argument("--skip-rows", type=int, nargs="+", metavar="ROW", help="rows to leave out, counted from 1")
    return parser


def _split(values: list[str]) -> list[str]:
    """Names given one by one, or as one list with commas."""
    return values if len(values) > 1 else [part for part in values[0].split(",") if part.strip()]


def _assigned(given: Arguments, option: str) -> dict[str, str]:
    if bare := [value for value in given.get(option, ()) if "=" not in value]:
        raise AnovakitError(f'--{option} takes a name, "=" and its value, not {bare[0]!r}.')
    return dict(value.split("=", 1) for value in given.get(option, ()))


def _levels(listed: str) -> dict[str, str]:
    pairs = (part.partition(":") for part in _split([listed]))
    return {level: text or level for level, _, text in pairs}


def _analyse(command: str, given: Arguments) -> "Report":
    from .api import front
    from .api.examples import example
    from .design.bind import Roles, columns_of, names_of
    from .formula.terms import parse
    from .io.read import read_numbered

    options = {name: given[name] for name in _FITTING if name in given}
    options["labels"] = _assigned(given, "label")
    options["levels"] = {factor: _levels(listed) for factor, listed in _assigned(given, "levels").items()}
    if command == "demo":
        return front.anova("y ~ group", example("toxin"), **options)
    options |= {name: _split(given[name]) for name in _DESIGN if name in given}
    if any("=" in value for value in given.get("within", ())):
        factors = (value.partition("=") for value in given["within"])
        options["within"] = {name: _split([levels]) for name, _, levels in factors}
    data = given["file"]
    reading = {name: given[name] for name in _READING if name in given}
    if reading or data == "-":
        roles = Roles(
            wide=tuple(name for role in (*_DESIGN, "trials", "exposure") for name in names_of(options.get(role)))
        )
        source = sys.stdin.buffer if data == "-" else data
        data = read_numbered(source, **reading, wanted=columns_of(parse(given["formula"]), roles))
    door = front.anova if command == "anova" else front.regress
    return door(given["formula"], data, **options)


def _report(command: str, given: Arguments) -> str:
    from .analysis.finding import PairsFollowUp
    from .api.export import Export
    from .api.saving import destination, save
    from .api.writing import write
    from .followups.grid import grid
    from .followups.pairs import posthoc
    from .io.read import source_of

    # Before the analysis, which may take a while.
    source = None if given.get("file") == "-" else source_of(given.get("file"))
    targets = [destination(path, source) for path in given.get("output", ())]
    asks_for_pairs = not given.keys().isdisjoint(("posthoc", "by", "posthoc_method", "control"))
    if asks_for_pairs and "apa" in given:
        raise AnovakitError("--apa words the default pairs. Leave it out to see the ones that you asked for.")

    report = _analyse(command, given)
    result = report._result
    asked = []
    if asks_for_pairs:
        procedure = given.get("posthoc_method", "auto")
        where = grid(result.model.design, given.get("posthoc"), given.get("by"))
        asked.append(posthoc(result.model, result.method, where, procedure, given.get("control")))
    export = Export(result, report._wording, asked)
    if given.get("style") == "manuscript":
        if not targets:
            raise AnovakitError("--style is that of a saved file. Name one with -o.")
        tables = [report._table(PairsFollowUp(pairs), pairs.records) for pairs in asked]
        saved = [f"Saved {write(target, report, *tables)}" for target in targets]
    else:
        saved = [f"Saved {save(export, target)}" for target in targets]
    if "json" in given:
        return export.json().rstrip()
    if "apa" in given:
        return f"{report.methods()}\n\n{report.apa()}"
    return "\n".join(saved) or export.screen()


def _power(given: Arguments) -> str:
    import json

    from .api.planning import power

    as_json = given.pop("json", False)
    plan = power(**given)
    if as_json:
        return json.dumps({name: getattr(plan, name) for name in ("n", "total", "f", "eta2", "power")})
    return str(plan)


def main(argv: list[str] | None = None) -> int:
    given = vars(_parser().parse_args(argv))
    command = given.pop("command")
    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf-8")  # a redirected report keeps its Greek letters on any system
    elif isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        print(_power(given) if command == "power" else _report(command, given), flush=True)
    except AnovakitError as error:
        print(f"anovakit: {error}", file=sys.stderr)
        return 2
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0


def run() -> None:
    """The console script. Collecting garbage while scipy loads, and again at exit, is a sixth of a short run."""
    gc.set_threshold(200_000)
    code = main()
    gc.freeze()
    sys.exit(code)
