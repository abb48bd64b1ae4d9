"""Each page's main flow, in Chromium."""

import csv
import http.client
import io
import json
import re
import tarfile
from contextlib import closing
from html import escape

import pytest
from playwright.sync_api import expect

import d2p
from d2p.data.examples import examples
from d2p.model.checkpoint import read_checkpoint
from d2p.model.config import ModelConfig
from d2p.model.networks import Model
from d2p.training.history import keep_checkpoint
from d2p.training.launch import new_run
from d2p.training.presets import load_preset
from scripts.driving import (
    PATIENCE_MS,
    choose,
    chromium,
    control,
    enter,
    long_problem,
    new_tab,
    open_page,
    press,
    rows,
    served,
    settle,
    slide,
)
from tests.helpers import ENDLESS, MARKUP, credulous_model, pigeons

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    return tmp_path_factory.mktemp("explorer")


@pytest.fixture(scope="module")
def address(workspace):
    with served(workspace) as address:
        yield address


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser, address):
    """Whatever a test does, no script fails, no traceback shows, and nothing is fetched from elsewhere."""
    page, faults = new_tab(browser, base_url=address), []
    page.context.on("weberror", lambda error: faults.append(error.error))
    own = (address, "blob:", "data:", "file:")
    page.context.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))
    yield page
    tracebacks = page.get_by_test_id("stException").all_inner_texts()
    page.context.close()
    assert faults + tracebacks == []


def visit(page, path):
    page.goto(path)
    settle(page)


def sees(page, text):
    expect(page.get_by_text(text).filter(visible=True).first).to_be_visible()


def type_problem(page, text):
    press(page, "Type")
    page.get_by_label("Problem text").fill(text)
    press(page, "Use this problem")
    expect(page.get_by_role("dialog")).to_have_count(0)


def give_files(page, files, within=None):
    payloads = [{"name": name, "mimeType": "text/plain", "buffer": data} for name, data in files.items()]
    (within or page).locator("input[type=file]").set_input_files(payloads)
    settle(page)


def download(page, name):
    with page.expect_download() as started:
        page.get_by_role("button", name=name).first.click()
    return started.value


def boxes(page):
    return page.locator(".literal rect").evaluate_all("all => all.map(r => r.getBoundingClientRect().x)")


@pytest.mark.parametrize(
    ("host", "origin", "status"),
    [
        ("127.0.0.1", "127.0.0.1", 101),
        ("localhost", "localhost", 101),
        ("other.test", "other.test", 403),
        ("localhost.other.test", "localhost.other.test", 403),
        ("127.0.0.1", "other.test", 403),
    ],
)
def test_only_a_page_with_a_loopback_name_may_connect(address, host, origin, status):
    """A site whose name leads to 127.0.0.1 sends that name as both its host and its origin."""
    port = int(address.rpartition(":")[2])
    handshake = {
        "Host": f"{host}:{port}",
        "Origin": f"http://{origin}:{port}",
        "Connection": "Upgrade",
        "Upgrade": "websocket",
        "Sec-WebSocket-Version": "13",
        "Sec-WebSocket-Key": "A" * 22 + "==",
    }
    with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
        connection.request("GET", "/_stcore/stream", headers=handshake)
        assert connection.getresponse().status == status


def test_a_proof_is_replayed_and_its_address_restores_it_in_a_tab_of_its_own(page):
    visit(page, "/")
    choose(page, "Problem", "Socrates")
    expect(page.locator(".outline")).to_contain_text("humans_are_mortal")
    press(page, "Replay")
    sees(page, "Step 1 of 3")
    before = boxes(page)
    press(page, "Next")
    expect(page.locator(".panel .unifier")).to_contain_text("X₂ ↦ socrates")
    expect(page.locator(".panel .source")).to_contain_text("∀X (human(X) ⇒ mortal(X))")
    assert boxes(page)[:1] == before
    page.wait_for_url(re.compile("step=2"))

    other = page.context.new_page()
    visit(other, page.url)
    sees(other, "Step 2 of 3")
    other.keyboard.press("ArrowRight")
    sees(other, "Every branch is closed")
    press(other, "Matrix")
    expect(other.locator(".column")).to_have_count(3)
    choose(other, "Problem", "Cantor")
    other.close()

    page.get_by_text("Show formulas as TPTP").click()
    sees(page, "![X]: (human(X) => mortal(X))")
    sees(page, "Step 2 of 3")
    press(page, "First")
    page.keyboard.press("End")
    open_page(page, "Dreams")
    sees(page, "No action is left at the selected step")
    open_page(page, "Proof")
    press(page, "Back")
    sees(page, "Step 2 of 3")
    page.get_by_label("Speed").select_option("20×")
    press(page, "Play")
    sees(page, "Step 3 of 3")


def test_the_step_and_the_choice_outlast_another_notation_and_a_reload(page):
    visit(page, "/?view=Replay")
    sees(page, "Step 1 of")
    for _ in range(4):
        page.keyboard.press("ArrowRight")
    page.get_by_label("Show formulas as TPTP").press("Space")  # Before the server hears of the steps.
    page.wait_for_url(re.compile("tptp=True.*step=5"))
    settle(page)
    sees(page, "Step 5 of")
    press(page, "Prove")
    sees(page, "Step 1 of")
    press(page, "Search", "First", "Next", "Next")
    sees(page, "no. 3;")
    visit(page, page.url)
    sees(page, "Choice 3 of")


def test_a_problem_of_ones_own_is_named_edited_renamed_and_deleted(page, workspace):
    visit(page, "/")
    press(page, "Type")
    page.get_by_label("Problem text").fill("fof(c, conjecture, rain).")
    page.get_by_label("Name", exact=True).fill("Weather")
    sees(page, "It reads: 1 formula")
    settle(page)
    visit(page, page.url)
    press(page, "Type", "Use this problem")
    expect(page.locator(".d2p-title")).to_have_text("Weather")
    sees(page, "CounterSatisfiable")
    press(page, "Edit")
    page.get_by_label("Problem text").fill("fof(c, conjecture, rain | ~rain).")
    press(page, "Save changes")
    sees(page, "Theorem")
    press(page, "Rename")
    enter(page, "Name", "Forecast")
    expect(page.locator(".d2p-title")).to_have_text("Forecast")
    assert len(list(workspace.glob("data/uploads/Weather-*"))) == 1
    for typed, title in (("examp", "examples"), ("foreca", "Mine: Forecast")):
        (box := page.get_by_role("combobox", name="Set", exact=True)).click()
        box.fill(typed)
        box.press("Enter")
        settle(page)
        expect(box).to_have_value(title)
    page.emulate_media(color_scheme="dark")
    visit(page, page.url)
    press(page, "Delete")
    expect(page.get_by_role("dialog").locator(".d2p-note")).to_have_css("color-scheme", "dark")
    press(page, "Delete for good")
    sees(page, "The lighthouse keeper")
    assert not list(workspace.glob("data/uploads/Weather-*"))


def test_a_long_proof_follows_its_step_and_collapses(page):
    visit(page, "/?view=Replay")
    type_problem(page, long_problem(8))
    sees(page, "Step 1 of 512")
    page.get_by_role("slider", name="Step").fill("300")
    expect(page.locator(".literal.goal")).to_be_in_viewport()
    press(page, "Fit")
    expect(page.locator(".literal")).to_have_count(0)  # Too small to read.
    page.get_by_label("Collapse closed").check()
    expect(page.locator(".literal.goal")).to_be_in_viewport()
    expect(page.locator(".handle.folded").first).to_be_attached()


def test_a_line_and_a_node_step_their_lemmas_and_the_address_keeps_the_place(page):
    visit(page, "/")
    type_problem(page, pigeons(5))
    line = page.locator(".outline > .line").nth(3)
    lemma = int(line.get_attribute("data-lemma")) + 1
    line.locator(".label").first.click()
    expect(page.locator(".d2p-title")).to_contain_text(f"lemma {lemma}")
    sees(page, "Step 1 of")
    press(page, "Outline")
    expect(page.locator(".graph .node.chosen b")).to_have_text(f"L{lemma}")
    node = page.locator(".graph .node:not(.chosen)").first
    lemma = int(node.get_attribute("data-lemma")) + 1
    node.get_by_role("button").first.click()
    expect(page.locator(".d2p-title")).to_contain_text(f"lemma {lemma}")
    press(page, "Next")
    page.wait_for_url(re.compile(f"lemma={lemma}&.*step=2"))
    visit(page, page.url)
    expect(page.locator(".d2p-title")).to_contain_text(f"lemma {lemma}")
    sees(page, "Step 2 of")


def test_axioms_are_switched_a_lemma_is_proposed_and_the_saved_proof_opens_again(page):
    visit(page, "/latent_space?problem=puzzles/socrates")
    press(page, "Axioms by relevance")
    expect(rows(page, "Axioms").filter(has_text="used")).to_have_count(2)
    rows(page, "Axioms").filter(has_text="socrates_is_human").click()
    expect(page.get_by_role("table").get_by_role("switch", checked=False)).to_have_count(1)
    press(page, "Prove again")
    sees(page, "GaveUp: it does not follow from the axioms that are on")
    press(page, "Undo steering")
    enter(page, "Lemma to propose", "∃x mortal(x")
    sees(page, "column 10: this ( is not closed")
    enter(page, "Lemma to propose", "∃x mortal(x)")
    sees(page, "Proved in")
    press(page, "Export")
    saved = download(page, "TPTP").path().read_bytes()
    d2p.check(d2p.load(examples()["puzzles/socrates"].file), saved.decode())

    visit(page, "/")
    press(page, "Upload")
    give_files(page, {"proof.tptp": saved})
    press(page, "Open these files", "Steer", "Show")
    expect(page.locator(".outline")).to_contain_text("∃X mortal(X)")
    sees(page, "This is a proposed lemma")


def test_a_search_is_cancelled_on_either_engine_and_its_failure_is_told(page):
    visit(page, "/")
    enter(page, "Seconds", "600")
    press(page, "Type")
    page.get_by_label("Problem text").fill(ENDLESS)
    control(page, "Use this problem").click()
    for engine in ("Prolog leanCoP", "Built-in"):
        sees(page, "Searching:")
        press(page, "Cancel")
        sees(page, "the search was cancelled")
        press(page, engine)
        if engine != "Built-in":
            control(page, "Prove").click()
    sees(page, "still searching when it was cancelled")
    rows(page, "Strategies").first.click()
    sees(page, "This strategy keeps no trace")


def test_a_search_is_watched_as_it_runs_scrubbed_and_continued(page):
    def inferences():
        return page.locator(".axis span").last.inner_text()

    visit(page, "/")
    enter(page, "Seconds", "600")
    press(page, "Type")
    page.get_by_label("Problem text").fill(ENDLESS)
    control(page, "Use this problem").click()
    expect(page.locator(".lane", has_text="saturation").first).to_be_visible()
    expect(page.locator(".axis span").last).not_to_have_text(inferences())
    page.locator(".lane", has_text="saturation").first.click()
    expect(page.get_by_role("combobox", name="Strategy")).to_have_value(re.compile("saturation"))
    press(page, "Cancel")
    sees(page, "the search was cancelled")
    at_the_end, box = page.locator(".counter").inner_text(), page.locator(".axis").bounding_box()
    page.mouse.move(box["x"] + box["width"] - 5, box["y"] + 5)
    page.mouse.down()
    page.mouse.move(box["x"] - 10, box["y"] + 5, steps=20)
    page.mouse.up()
    sees(page, "By this moment it has made no choice")
    press(page, "Next", "Next")
    sees(page, "no. 2;")
    rows(page, "Derivation").nth(5).click()
    sees(page, "no. 6;")
    press(page, "Last")
    expect(page.locator(".counter")).to_have_text(at_the_end)
    so_far = inferences()
    control(page, "Go on for 1200 s").click()
    expect(page.locator(".axis span").last).not_to_have_text(so_far)
    press(page, "Cancel")


def test_a_proof_is_lit_in_its_search_and_in_the_latent_space(page):
    visit(page, "/?problem=groups/right_inverse")
    choose(page, "Planner", "saturation")
    press(page, "Prove", "Search")
    expect(page.locator(".rows tr.chosen.needed")).to_contain_text("⊥")
    rows(page, "Parents").first.click()
    expect(page.locator(".account .own")).not_to_contain_text("⊥")
    page.get_by_label("Only the proof").check()
    expect(page.locator(".rows tr[data-row]:not(.needed)")).to_have_count(0)
    open_page(page, "Latent space")
    press(page, "Clauses")
    expect(page.locator(".cloud .legend")).to_contain_text("price")
    choose(page, "Colour by", "use in the proof")
    expect(page.locator(".cloud .legend")).to_contain_text("not in the proof")
    rows(page, "Neighbours").first.click()
    settle(page)
    clause = page.locator(".d2p-facts dd").first.inner_text()
    press(page, "Open in Search")
    expect(page.locator(".account .own")).to_contain_text(clause)


def test_typing_marks_an_error_and_an_upload_keeps_to_its_own_files(page, tmp_path):
    visit(page, "/")
    press(page, "Type")
    page.get_by_label("Problem text").fill("% 😀\nfof(a, conjecture, p -> p).")
    expect(page.locator(".backdrop mark")).to_have_text("->")
    sees(page, "line 2, column 22")
    page.keyboard.press("Escape")
    press(page, "Type")
    expect(page.get_by_label("Problem text")).to_have_value(re.compile("p -> p"))
    page.get_by_label("Problem text").fill(
        "fof(a, axiom, has_crumb(bob)). fof(c, conjecture, has_crumbs(bob))."
    )
    sees(page, "is it the same as has_crumbs?")
    press(page, "Use this problem")
    sees(page, "the conjecture fails in this model of 1 element")

    axioms = "fof(a, axiom, ![X]: ?[Y]: loves(X, Y)).\r\n".encode("utf-16")
    (tmp_path / "love.ax").write_bytes(axioms)
    for included, outcome in (
        (tmp_path / "love.ax", "reaches only the files"),
        ("Axioms/mine.ax", "Theorem"),
    ):
        press(page, "Upload")
        problem = f"include('{included}'). fof(c, conjecture, ?[Y]: loves(me, Y))."
        give_files(page, {"love.p": problem.encode(), "mine.ax": axioms})
        press(page, "Open these files")
        sees(page, outcome)
    press(page, "Clauses")
    sees(page, "sk1(X) is some Y such that loves(X, Y)")


@pytest.mark.parametrize("engine", ["Built-in", "Prolog leanCoP"])
def test_a_proof_is_made_by_hand_with_a_side_line_that_ends_dead(page, engine):
    visit(page, "/")
    facts = "cnf(good, axiom, q(a)). cnf(one, axiom, p | ~q(a)). cnf(two, axiom, p | ~q(b))."
    type_problem(page, f"{facts} fof(c, conjecture, p).")
    press(page, engine, "By hand")
    for move in ("start with c", "with one"):
        rows(page, "Legal moves").filter(has_text=move).click()
        settle(page)
    press(page, "Undo")
    expect(rows(page, "Legal moves").locator(".meter")).to_have_count(4)
    rows(page, "Legal moves").filter(has_text="with two").click()
    sees(page, "q(a) in good has a where the goal has b")
    choose(page, "Line", "Main line")
    press(page, "Undo", "Redo", "Start again", "Hint")
    expect(page.locator("tr.good")).to_contain_text("start with c")
    press(page, "Finish from here")
    sees(page, "the checker agrees: Theorem")


def test_markup_stays_text_on_every_page_and_exports_open_again(page, tmp_path):
    visit(page, "/")
    type_problem(page, MARKUP)
    for name in ("Search tree", "Latent space", "Dreams", "Proof"):
        open_page(page, name)
        sees(page, "<img src=x>")
        expect(page.locator("img[src=x]")).to_have_count(0)
    press(page, "Export")
    download(page, "HTML replay").save_as(tmp_path / "replay.html")
    saved = download(page, "TPTP").path().read_bytes()
    d2p.check(d2p.parse(MARKUP), saved.decode())
    give_files(page, {"wrong.tptp": saved.replace(b"status Theorem", b"status Unsatisfiable")})
    sees(page, "Error:")
    give_files(page, {"proof.tptp": saved})
    expect(page.locator(".outline")).to_contain_text("<img src=x>")
    expect(page.locator("img[src=x]")).to_have_count(0)

    visit(page, "/")
    press(page, "Upload")
    give_files(page, {"proof.tptp": saved})
    press(page, "Open these files", "Replay")
    sees(page, "Step 1 of 2")
    sees(page, "<img src=x>")

    page.goto((tmp_path / "replay.html").as_uri())
    sees(page, "Step 1 of 2")
    page.keyboard.press("ArrowRight")
    expect(page.locator(".panel .goal")).to_contain_text("</script><img src=x>")
    expect(page.locator("img")).to_have_count(0)


def test_plotly_is_loaded_once_and_before_the_first_chart_is_asked_for(page):
    asked = []
    page.on("request", lambda request: "PlotlyChart" in request.url and asked.append(request.url))
    with page.expect_response(re.compile("PlotlyChart")) as loading:
        visit(page, "/?problem=puzzles/socrates")
    assert loading.value.ok and page.locator(".js-plotly-plot").count() == 0
    open_page(page, "Dreams")
    expect(page.locator(".js-plotly-plot")).to_have_count(2)
    assert len(asked) == 1


def test_a_search_tree_is_scrubbed_grown_dreamed_and_opened_in_proof(page):
    visit(page, "/search_tree?problem=sets/distributive")
    expect(page.locator(".node")).to_have_count(101)
    slide(page, "Simulations", "Home", "ArrowRight", "ArrowRight")
    expect(page.locator(".node")).to_have_count(3)
    press(page, "Run 100 more")
    sees(page, "201;")
    expect(page.locator(".node", has_text="are folded").first).to_be_attached()
    press(page, "Latent")
    sees(page, "101;")
    page.locator(".node[data-number='2'] circle").last.click()
    sees(page, "after 2 actions")
    expect(rows(page, "Children").first).to_be_visible()
    press(page, "Open in Proof")
    sees(page, "Step 2 of 2")
    open_page(page, "Search tree")
    press(page, "From the selected step")
    sees(page, "after 2 actions")


def test_the_latent_space_is_lassoed_probed_and_scrubbed_across_checkpoints(page, workspace):
    run, shipped = (
        new_run(workspace / "runs" / "scrubbed", load_preset("default"), "examples"),
        read_checkpoint(),
    )
    shipped.write(run.path)
    for step, weights in enumerate([Model(ModelConfig(**shipped.config)).checkpoint(), shipped]):
        keep_checkpoint(run.checkpoints_folder, step, weights, 2)
    visit(page, "/latent_space?problem=puzzles/lighthouse&model=scrubbed")
    expect(rows(page, "Neighbours")).to_have_count(6)
    expect(page.locator(".d2p-facts mark")).to_have_count(0)
    slide(page, "Checkpoint", "Home")
    expect(page.locator(".d2p-facts mark").first).to_be_visible()
    visit(page, page.url)
    expect(page.locator(".d2p-facts mark").first).to_be_visible()
    slide(page, "Checkpoint", "End")
    expect(page.locator(".d2p-facts mark")).to_have_count(0)

    box, tip = page.locator(".cloud canvas").bounding_box(), page.locator(".tip")
    for down in range(10, int(box["height"]), 20):  # The leftmost point lies on this line.
        page.mouse.move(box["x"] + 35, box["y"] + down)
        if tip.is_visible():
            break
    pointed_at = tip.inner_text().splitlines()[0]
    page.mouse.click(box["x"] + 35, box["y"] + down)
    expect(page.locator(".d2p-facts dd").first).to_have_text(pointed_at)

    press(page, "Lasso")
    page.mouse.move(box["x"] + 2, box["y"] + 2)
    page.mouse.down()
    for across, down in ((0.5, 0.01), (0.5, 0.99), (0.01, 0.99)):
        page.mouse.move(box["x"] + across * box["width"], box["y"] + down * box["height"])
    page.mouse.up()
    points = list(csv.DictReader(download(page, "as CSV").path().open(encoding="utf-8")))
    enter(page, "Search", "on_island")
    sees(page, f"{sum('on_island' in point['goal'] for point in points)} found")
    assert points

    press(page, "3D", "Type a goal")
    enter(page, "A goal in the problem's symbols", "wet(keeper)")
    sees(page, "has no predicate wet/1")
    enter(page, "A goal in the problem's symbols", "¬lit_lamp(keeper)")
    expect(rows(page, "Neighbours").first).to_contain_text(re.compile(r"¬lit_lamp\(keeper\)0\.00"))
    press(page, "Between")
    expect(rows(page, "Between")).to_have_count(11)
    press(page, "States")
    choose(page, "Colour by", "value")
    expect(page.locator(".ramp")).to_be_visible()
    press(page, "Accuracy")
    sees(page, "Against state size")


def test_a_dream_follows_the_policy_or_chosen_moves(page):
    visit(page, "/dreams?problem=puzzles/socrates")
    sees(page, "matches reality for all of its 3 steps")
    sees(page, "Error against horizon")
    press(page, "By chosen moves")
    for count in (2, 3):
        rows(page, "Next move").first.click()
        expect(rows(page, "Dream")).to_have_count(count)
        settle(page)
    expect(rows(page, "Dream").last).to_contain_text("¬human(socrates)")
    press(page, "Undo")
    expect(rows(page, "Dream")).to_have_count(2)


def test_a_proof_that_is_only_dreamed_is_never_passed_off_as_one(page, workspace, tmp_path):
    run = new_run(workspace / "runs" / "credulous", load_preset("default"), "examples")
    credulous_model().checkpoint().write(run.path)
    goals = [f"p{n}" for n in range(20)]
    facts = [*goals, "q(f(b))", "p(f(a))", "r(X) => q(X)", "s(X) => r(X)", "s(f(a))"]
    axioms = "".join(f"fof(a{n}, axiom, ![X]: ({fact}))." for n, fact in enumerate(facts))
    goal = f"?[X]: (p(f(X)) & q(f(X)) & {' & '.join(goals)})"
    (file := tmp_path / "wide.p").write_text(f"{axioms} fof(c, conjecture, {goal}).")
    visit(page, f"/search_tree?set={file}&model=credulous")
    press(page, "Latent")
    (false := page.locator(".node", has=page.locator("text.below", has_text="?")).first).wait_for()
    false.locator("circle").last.click()
    sees(page, "after 23 actions: false proof")
    slide(page, "Simulations", "Home", "ArrowRight")
    sees(page, "No proof after 1 simulation")
    slide(page, "Selected step", "ArrowRight")
    open_page(page, "Dreams")
    sees(page, re.compile(r"leaves reality at step 1: .* the extension with a20 "))
    expect(page.get_by_text("⚑ leaves reality")).to_be_in_viewport()  # It lies below a state of 20 lines.


def test_a_run_is_launched_watched_stopped_resumed_compared_and_deleted(page, workspace):
    name, archive = "my *first* <b>run", io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w:gz") as packed:
        packed.add(examples()["puzzles/socrates"].file.parent, "puzzles")
    failed = new_run(workspace / "runs" / "failed", load_preset("default"), "examples")
    failed.control.note_state("failed", "the disk is full")
    visit(page, "/training")
    sees(page, "This run failed: the disk is full")
    press(page, "New run")
    page.get_by_role("radio", name="Upload").click()
    give_files(page, {"puzzles.tar.gz": archive.getvalue()})
    page.get_by_text("Options").click()
    enter(page, "Run name", "../outside")
    sees(page, "has no slash")
    enter(page, "Run name", name)
    enter(page, "Minutes", "60")
    sees(page, "--preset default --minutes 60")
    press(page, "Improve the prover on this set")
    sees(page, "Held-out problems decided by auto")
    sees(page, f"{name}: at the start")
    rows(page, "Newly proved").first.click()
    sees(page, "passed by the checker")

    visit(page, "/training")
    sees(page, "Training: step")
    press(page, "Stop")
    sees(page, "Stopped: step")
    for view, sign in (
        ("Losses", "next goal"),
        ("Replay and speed", "updates per second"),
        ("Reconstructions", "from its summary"),
    ):
        press(page, view)
        sees(page, sign)
    press(page, "Resume")
    sees(page, "Training: step")
    press(page, "Stop")
    sees(page, "Stopped: step")
    choose(page, "Compare with", "failed")
    page.keyboard.press("Escape")
    press(page, "Progress", "Updates")
    assert f"{escape(name)}: its model" in download(page, "SVG").path().read_text()
    assert next(csv.DictReader(download(page, "CSV").path().open(encoding="utf-8")))["run"] == name
    press(page, "Settings and log")
    expect(page.locator("tr.chosen", has_text="minutes")).to_be_visible()
    press(page, "Delete", "Delete for good")
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert not (workspace / "runs" / name).exists()


def test_an_evaluation_is_launched_and_compared_with_a_loaded_one_and_leads_to_its_proofs(page):
    visit(page, "/benchmarks")
    page.get_by_role("button", name="Remove auto").click()
    settle(page)
    enter(page, "Inferences for each problem", "30")
    press(page, "Start evaluating")
    expect(rows(page, "Results")).to_contain_text("of 64")
    expect(page.get_by_text("Evaluating:")).to_have_count(0)

    older = {"problem": "sets/cantor", "status": "Theorem", "inferences": 457, "seconds": 0.1}
    press(page, "Load")
    give_files(page, {"<i>older.jsonl": json.dumps(older).encode()})
    press(page, "Load these")
    choose(page, "Results shown", "examples/unguided")
    page.keyboard.press("Escape")
    expect(rows(page, "Results").first).to_contain_text("loaded/<i>older1 of 1in the file1")
    rows(page, "Results").last.click()
    settle(page)
    enter(page, "Find", "socrates")
    expect(rows(page, "Proofs")).to_have_count(1)
    rows(page, "Proofs").click()
    sees(page, "Theorem: 3 steps, passed by the checker.")
    open_page(page, "Benchmarks")
    rows(page, "Results").first.click()
    rows(page, "Proofs").filter(has_text="cantor").click()
    sees(page, "Cantor's theorem")
    expect(page.locator(".outline")).to_be_visible()


def test_a_result_with_no_actions_opens_its_own_proof(page, tmp_path):
    (file := tmp_path / "holes.p").write_text(pigeons(5))
    result = d2p.prove(file, planner="paths", inferences=10**6)
    line = json.loads(d2p.format_result(result, "json")) | {"file": str(file)}
    visit(page, "/benchmarks")
    press(page, "Load")
    give_files(page, {"holes.jsonl": json.dumps(line).encode()})
    press(page, "Load these")
    rows(page, "Proofs").click()
    expect(page.locator(".d2p-note")).to_have_text(
        f"Unsatisfiable: {result.proof.size:,} steps, passed by the checker."
    )
    expect(page.locator(".graph .node").first).to_be_visible()


def test_the_editor_starts_in_textbook_notation_and_shows_how_it_reads(page):
    visit(page, "/")
    press(page, "Type")
    reading, box = page.get_by_role("region", name="As understood"), page.get_by_label("Problem text")
    expect(reading).to_contain_text("⊢ Mortal(Socrates)")
    box.fill("forall x. P(x) -> Q(y) ")
    control(page, "Type ⊢").click()
    page.keyboard.type(" P(a) -> Q(y)")
    expect(reading).to_contain_text("⊢ P(a) → Q(y)")
    expect(reading).to_contain_text("no quantifier binds y")
    expect(page.locator(".backdrop mark.doubt").last).to_have_text("y")
    press(page, "Use this problem")
    sees(page, "Theorem")
