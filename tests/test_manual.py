"""Every example in the README, the manual, the docstrings and the notebooks runs."""

import doctest
import importlib
import pkgutil
import re
import shlex

import nbformat
import pytest
from nbclient import NotebookClient
from support import ROOT

import anovakit as ak
from anovakit import limits
from anovakit.cli import main

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_examples_run_and_its_links_lead_somewhere(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("toxin", "grapes", "therapy", "recall"):
        ak.example(name).to_csv(f"{name}.csv", index=False)
    exec("\n".join(blocks(page, "python")), {})
    for line in "".join(blocks(page, "sh")).splitlines():
        if line.startswith("anovakit "):
            assert main(shlex.split(line)[1:]) == 0
    links = re.findall(r"\]\(([\w./-]+)[#)]", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_readme_shows_a_real_report():
    report = str(ak.anova("y ~ group", ak.example("toxin")))
    assert blocks(PAGES[0], "text")[0].strip() in report


def test_the_manual_states_the_limits():
    page = (ROOT / "docs" / "data.md").read_text(encoding="utf-8").replace("100 million", "100,000,000")
    assert [name for name, value in vars(limits).items() if name.isupper() and f"{value:,}" not in page] == []


def test_docstring_examples(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = [found.name for found in pkgutil.walk_packages(ak.__path__, "anovakit.") if "__main__" not in found.name]
    results = [doctest.testmod(importlib.import_module(name)) for name in ("anovakit", *names)]
    assert sum(result.attempted for result in results) > 20 and not any(result.failed for result in results)


@pytest.mark.filterwarnings("ignore")  # of Jupyter's own machinery; the cells' warnings are checked below
@pytest.mark.parametrize("path", sorted(ROOT.glob("notebooks/*.ipynb")), ids=lambda path: path.stem)
def test_a_notebook_runs_quietly(path, tmp_path):
    notebook = nbformat.read(path, 4)
    assert all(cell.execution_count for cell in notebook.cells if cell.cell_type == "code")
    NotebookClient(notebook, resources={"metadata": {"path": str(tmp_path)}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    assert outputs and not [output for output in outputs if output.get("name") == "stderr"]
