import re
import subprocess
import sys
from types import ModuleType

from streamlit.testing.v1 import AppTest

from d2p.paths import ROOT
from d2p.search import registry

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("checkpoints/*/*.md")]


def blocks_of(page, language="python"):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.DOTALL)


def test_the_python_page_runs_from_top_to_bottom(monkeypatch):
    monkeypatch.chdir(ROOT)
    blocks = blocks_of("python.md")
    assert len(blocks) >= 6
    exec("\n".join(blocks), {})


def test_the_tutorial_prints_what_it_shows_up_to_its_training(tmp_path):
    def without_costs(text):
        return re.sub(r"[\d,]+ inferences in [\d.]+ s", "", text)

    (tmp_path / "ann.p").write_text(*blocks_of("tutorial.md", "tptp"))
    (tmp_path / "dream.py").write_text(*blocks_of("tutorial.md"))
    shown = "".join(blocks_of("tutorial.md", "console")).partition("$ d2p train")[0]
    exchanges = re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", shown, re.MULTILINE)
    assert len(exchanges) >= 6
    for command, output in exchanges:
        python = f"'{sys.executable}' "
        command = re.sub("^python ", python, re.sub("^d2p ", "python -m d2p ", command))
        printed = subprocess.check_output(command, shell=True, cwd=tmp_path, encoding="utf-8")
        assert without_costs(printed) == without_costs(output)


def test_the_engine_and_the_planner_of_the_extending_page_prove(monkeypatch):
    _, engine, planner, line, use, _ = blocks_of("extending.md")
    module = ModuleType("d2p.engines.random_walk")
    exec(engine + planner, vars(module))
    monkeypatch.setitem(sys.modules, module.__name__, module)
    monkeypatch.setitem(registry.PLANNERS, "walk", None)  # So that the page's line is undone.
    monkeypatch.chdir(ROOT)
    exec(line, vars(registry))
    exec(use, {})


def test_the_page_of_the_extending_page_lists_the_formulas():
    page = AppTest.from_string(blocks_of("extending.md")[-1], default_timeout=300).run()
    assert not page.exception
    assert any("conjecture" in text.value for text in page.text)


def test_links_to_headings_lead_to_one():
    def anchors(page):
        headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
        return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}

    links = [
        (page.parent / (file or page.name), anchor)
        for page in PAGES
        for file, anchor in re.findall(r"\]\(([^):#]*)#([^)]+)\)", page.read_text())
    ]
    assert links
    assert [(page.name, anchor) for page, anchor in links if anchor not in anchors(page)] == []


def test_links_between_pages_lead_somewhere():
    links = [
        page.parent / link for page in PAGES for link in re.findall(r"\]\(([^):#]+)[)#]", page.read_text())
    ]
    assert links
    assert [link for link in links if not link.exists()] == []
