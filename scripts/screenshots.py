"""Retakes the pictures in docs/pictures: `python -m scripts.screenshots`. It trains for two minutes."""

import tempfile
from pathlib import Path

from playwright.sync_api import Page

from d2p.measure.conditions import Conditions
from d2p.paths import ROOT
from d2p.system.workspace import move_workspace, runs_folder
from d2p.views.evaluating import Evaluation
from d2p.views.runs import Launch
from scripts.driving import ENDLESS_PROBLEM, chromium, enter, new_tab, open_page, press, rows, served, settle

PICTURES = ROOT / "docs" / "pictures"


def take(page: Page, name: str) -> None:
    page.mouse.move(900, 30)
    page.evaluate("document.activeElement.blur()")
    page.wait_for_timeout(2500)  # For the plots.
    page.screenshot(path=PICTURES / f"{name}.png")


def tour(light: Page, dark: Page, address: str, endless: Path) -> None:
    def visit(page: Page, path: str) -> None:
        page.goto(f"{address}/{path}")
        settle(page)

    visit(light, "?problem=pelletier/p43")
    take(light, "outline")
    visit(light, "?view=Replay")
    light.get_by_role("slider", name="Step").fill("7")
    take(light, "proof")
    visit(light, "?problem=groups/exponent_two&view=Search")
    rows(light, "Parents").first.click()
    take(light, "search")
    visit(dark, f"?set={endless}")
    take(dark, "aftermath")
    visit(dark, "?problem=sets/subset_transitive&view=By+hand")
    for _ in range(3):
        rows(dark, "Legal moves").first.click()
        settle(dark)
    press(dark, "Hint")
    take(dark, "by-hand")
    visit(light, "?view=Steer")
    enter(light, "Lemma to propose", "¬lit_lamp(ferryman)")
    take(light, "steering")
    visit(light, "search_tree?problem=sets/cantor")
    light.locator(".node[data-number='3'] circle").last.click()
    take(light, "search-tree")
    visit(dark, "latent_space?problem=orders/meet_monotone")
    take(dark, "latent-space")
    visit(light, "dreams?problem=sets/subset_transitive")
    take(light, "dreams")
    visit(dark, f"dreams?set={endless}")
    press(dark, "Whole search")
    take(dark, "dreamed-search")
    for page, name in ((dark, "Training"), (light, "Benchmarks")):
        open_page(page, name)
        take(page, name.lower())
    open_page(dark, "Lab")
    press(dark, "Lock")
    take(dark, "lab")


def main() -> None:
    PICTURES.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder, served(Path(folder)) as address, chromium() as browser:
        move_workspace(folder)
        light, dark = (new_tab(browser, color_scheme=scheme) for scheme in ("light", "dark"))
        evaluation = Evaluation(
            "examples", [Conditions(name, time=1.0) for name in ("auto", "unguided", "leancop")]
        ).start()
        while evaluation.is_running:
            light.wait_for_timeout(1000)
        run = Launch("starter", runs_folder() / "first", "default", 2).start()
        while run.status().is_active:
            light.wait_for_timeout(1000)
        (endless := Path(folder) / "ordered_groups.p").write_text(ENDLESS_PROBLEM)
        tour(light, dark, address, endless)


if __name__ == "__main__":
    main()
