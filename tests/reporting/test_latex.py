import re
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest

from linkbench.reporting import latex, sections
from linkbench.reporting.comparisons import Comparison
from linkbench.reporting.document import Table
from linkbench.reporting.results import Results
from linkbench.support.markup import latex_text
from tests.reporting.made_up import around, record


def main_table(networks, methods):
    names = ["α-GNN_2", *(f"rival{at}" for at in range(1, methods))]
    values = {name: around(0.1 + at / 100) for at, name in enumerate(names)}
    results = Results([record(f"Web & {at}", values) for at in range(networks)])
    return next(x for x in sections._means(Comparison(results, "auc")) if isinstance(x, Table))


@pytest.mark.parametrize(("networks", "methods"), [(2, 2), (2, 24), (36, 3), (50, 24)])
def test_every_cell_is_set_once_however_the_table_is_cut(networks, methods):
    text = latex.latex_files([main_table(networks, methods)])["auc.tex"]
    assert text.count(r"$\pm$0.000") == networks * methods
    assert text.count(r"\label{tab:auc}") == 1 and "Mean (" in text


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_tables_fit_a_two_column_article_without_shrinking():
    sizes = [(2, 3), (2, 24), (8, 7), (36, 3), (36, 24), (50, 8), (60, 24)]
    tables = [main_table(*size) for size in sizes]
    files = latex.latex_files([replace(x, name=f"t{at}") for at, x in enumerate(tables)])
    for name, text in files.items():
        unshrunk = re.sub(r"\\resizebox.*", r"\\mbox{%", text)
        Path(name).write_text(unshrunk, encoding="utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "-draftmode", "report.tex"]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=100)
    assert done.returncode == 0 and not re.findall("Overfull.*|Float too large.*", done.stdout)


def test_signs_and_greek_letters_are_set_as_mathematics():
    texts = ["-0.25", "a--b", "λ Ω"]
    assert list(map(latex_text, texts)) == ["$-$0.25", "a-{}-b", r"$\lambda$ $\Omega$"]
