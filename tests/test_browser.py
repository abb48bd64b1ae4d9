"""A new user's first visit, in Chromium."""

import re
import shutil
import socket
import subprocess
import time

import pytest
from playwright.sync_api import expect, sync_playwright

from d2p.data.examples import examples
from d2p.training.run_folder import RunFolder
from tests.helpers import D2P

RUN_NAME = "my *first* run"
OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
]

expect.set_options(timeout=120_000)


@pytest.fixture
def address(tmp_path, monkeypatch):
    monkeypatch.setenv("STREAMLIT_SERVER_HEADLESS", "true")
    monkeypatch.setenv("PYTHONUNBUFFERED", "1")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [*D2P, "explore", "--port", str(port)]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert any(f"http://127.0.0.1:{port}" in line for line in server.stdout)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.terminate()
            run = RunFolder(tmp_path / "runs" / RUN_NAME)
            while run.exists and run.is_running:
                run.request_stop()
                time.sleep(0.5)


@pytest.fixture
def page(address):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE)
        page = browser.new_page(viewport={"width": 1440, "height": 1000})
        page.set_default_timeout(120_000)
        page.goto(address)
        yield page


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def open_page(page, name):
    page.get_by_role("link", name=name, exact=True).click()


def points_on_first_curve(page):
    return page.evaluate("document.querySelector('.js-plotly-plot')?.data?.at(-1)?.x.length ?? 0")


def test_prove_upload_train_and_use_the_new_checkpoint(page):
    expect(page.get_by_text("passed by the checker")).to_be_visible()
    expect(page.get_by_text("Step 1 of")).to_be_visible()
    press(page, "Next")
    expect(page.get_by_text("Step 2 of")).to_be_visible()

    page.get_by_text("Upload", exact=True).click()
    page.locator("input[type=file]").set_input_files(examples()["sets/subset_transitive"].file)
    expect(page.get_by_role("heading", name="subset_transitive.p")).to_be_visible()
    steps = int(re.search(r"of (\d+)", page.get_by_text("Step 1 of").inner_text())[1])
    for step in range(2, steps + 1):
        press(page, "Next")
        expect(page.get_by_text(f"Step {step} of")).to_be_visible()
    expect(page.get_by_text("Every branch is closed")).to_be_visible()
    expect(page.locator(".js-plotly-plot").get_by_text("subset(sk").first).to_be_visible()

    open_page(page, "Training")
    page.get_by_label("Run name").fill(RUN_NAME)
    press(page, "Start training")
    expect(page.get_by_text("Policy and value losses")).to_be_visible()
    seen = points_on_first_curve(page)
    page.wait_for_function(f"document.querySelector('.js-plotly-plot')?.data?.at(-1)?.x.length > {seen}")
    press(page, "Stop")
    expect(page.get_by_text("Stopped: step")).to_be_visible()

    open_page(page, "Latent space")
    shipped = page.get_by_text("are decoded exactly from their latents").inner_text()
    page.get_by_role("combobox", name="Model").click()
    page.get_by_role("option", name=f"Run: {RUN_NAME}").click()
    expect(page.get_by_text("are decoded exactly from their latents")).not_to_have_text(shipped)
    for name, sign in (("Dreams", "The dream has the current goal"), ("Search tree", "After 0 actions")):
        open_page(page, name)
        expect(page.get_by_text(sign)).to_be_visible()
    page.locator(".scatterlayer .point").nth(1).click(force=True)
    expect(page.get_by_text(re.compile(r"After [1-9]\d* actions"))).to_be_visible()
    expect(page.get_by_test_id("stException")).to_have_count(0)
