"""Nothing global is touched, nothing is hidden, and the architecture is what the manual says."""

import ast
import inspect
import re
import warnings
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

import matplotlib as mpl
import numpy as np
import pingouin as pg
import polars as pl
import pytest
from statsmodels.regression.linear_model import OLS
from support import ROOT, close, crossed, repeated

import anovakit as ak
from anovakit.document.messages.en import SENTENCES
from anovakit.document.wording import parse
from anovakit.methods.registry import METHODS

SOURCE = ROOT / "src" / "anovakit"
MODULES = [path for path in SOURCE.rglob("*.py") if path.name != "__init__.py" and "messages" not in path.parts]


def test_reports_in_threads_leave_every_setting_alone():
    def work(seed):
        report = ak.anova("y ~ g * t", repeated(seed, t=3), subject="id")
        return str(report) + report._repr_html_()[:2000]

    def settings():
        return list(warnings.filters), dict(mpl.rcParams), dict(pg.options), np.geterr()

    alone = [work(seed) for seed in range(6)]
    before = settings()
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(work, range(6))) == alone
    assert settings() == before


@pytest.mark.parametrize(("owner", "name"), [(OLS, "fit"), (pg, "mixed_anova")])
def test_a_librarys_new_warning_is_seen(owner, name):
    real = getattr(owner, name)

    def deprecated(*arguments, **options):
        warnings.warn("this will change", FutureWarning, stacklevel=2)
        return real(*arguments, **options)

    with mock.patch.object(owner, name, deprecated), pytest.warns(FutureWarning, match="will change"):
        ak.anova("y ~ g * t", repeated(t=3), subject="id")


def test_a_curves_slope_on_a_lazy_frame_is_its_derivative():
    rng = np.random.default_rng(0)
    data = crossed(a=2, n=100).assign(x=rng.uniform(0.004, 0.006, 200), z=rng.normal(500, 100, 200))
    report = ak.regress("y ~ log(x) + z", pl.from_pandas(data).lazy(), method="classical")
    close(report.slopes("x").slope, report.coefficients.estimate[1] / data.x.mean(), rtol=1e-7)


def test_a_factor_may_be_named_like_any_result_column():
    data = crossed(a=3, b=2)
    for name in ("letters", "mean", "p", "cell"):
        report = ak.anova(f"y ~ {name} * b", data.rename(columns={"a": name}))
        assert report.letters(name).iloc[:, 0].tolist() == ["a1", "a2", "a3"]
        assert len(report.plot(x="b", hue=name, letters=True).axes[0].texts) == 6


def test_a_users_name_is_never_set_as_a_symbol():
    data = crossed(a=2, b=2, n=[6, 6, 6, 0]).rename(columns={"a": "M", "b": "d"})
    page = ak.anova("y ~ M * d", data).to_html(figures=False)
    assert "no row with M = a2, d = b2" in page and "<i>F</i>(1, " in page


def test_no_two_modules_share_a_name():
    assert [name for name, count in Counter(path.name for path in MODULES).items() if count > 1] == []


def test_only_methods_and_the_choice_compare_a_methods_name():
    names = {"mixed", *(method.name for method in METHODS)}
    for path in MODULES:
        if path.parent.name not in ("methods", "choice"):
            for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
                if isinstance(node, ast.Compare | ast.MatchValue):
                    constants = {part.value for part in ast.walk(node) if isinstance(part, ast.Constant)}
                    assert names.isdisjoint(constants), f"{path.name}:{node.lineno}"


def test_every_method_has_its_sentences_and_every_template_parses():
    for method in METHODS:
        name = method.name
        keys = [f"method.{name}", f"method.{name}.title", f"test.{method.statistic}", f"size.{method.effect_size}"]
        assert set(keys) <= set(SENTENCES)
    assert all(parse(template) for template in SENTENCES.values() if template)


def public_callables():
    functions = [getattr(ak, name) for name in ak.__all__ if inspect.isfunction(getattr(ak, name))]
    members = [member for kind in (ak.Report, ak.Power) for member in inspect.getmembers(kind, inspect.isfunction)]
    return functions + [function for name, function in members if not name.startswith("_")]


@pytest.mark.parametrize("function", public_callables(), ids=lambda function: function.__name__)
def test_help_gives_every_argument_the_result_and_an_example(function):
    text = inspect.getdoc(function)
    described = re.findall(r"\w+", " ".join(re.findall(r"^    ([\w, ]+):", text, re.MULTILINE)))
    assert set(inspect.signature(function).parameters) - {"self"} <= set(described)
    assert "Returns:" in text and ">>> " in text
