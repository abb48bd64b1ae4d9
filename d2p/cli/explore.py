"""d2p explore."""

import os
import sys
from pathlib import Path

from d2p.cli.arguments import Commands, Options, add_command, port_number
from d2p.data.examples import find_problem
from d2p.logic.problem import load
from d2p.paths import ASSETS, ROOT

STREAMLIT_SETTINGS = {
    "server.address": "127.0.0.1",
    "server.fileWatcherType": "none",
    "server.showEmailPrompt": "false",
    "server.maxUploadSize": "64",
    "browser.gatherUsageStats": "false",
    "client.toolbarMode": "viewer",
    "client.showErrorDetails": "type",
    "runner.postScriptGC": "false",  # With torch loaded, a collection takes longer than a page.
    "runner.magicEnabled": "false",
    "global.disableWidgetStateDuplicationWarning": "true",  # That is how remembered input comes back.
    "theme.base": str(ASSETS / "theme.toml"),
}
# Any site can point a name of its own at 127.0.0.1, so the address alone keeps no browser out.
LOOPBACK_NAMES = ("127.0.0.1", "localhost")


def register(commands: Commands) -> None:
    add = add_command(commands, "explore", explore).add_argument
    add("file", metavar="FILE", nargs="?", help="a TPTP problem to open first")
    add("--port", type=port_number, metavar="N", help="default: 8501, or the next one free")
    add("--runs", type=Path, metavar="FOLDER", help="where training runs are kept (default: the workspace)")


def explore(options: Options) -> None:
    """Open the explorer in a browser, on this machine only."""
    environment = os.environ | ({"D2P_RUNS": os.path.abspath(options.runs)} if options.runs else {})
    # The package `explorer` is on no other program's path, where its name might be taken.
    environment["PYTHONPATH"] = os.pathsep.join(filter(None, [str(ROOT), environment.get("PYTHONPATH")]))
    if options.file is not None:
        load(file := find_problem(options.file))
        environment["D2P_OPEN"] = os.path.abspath(file)
    settings = STREAMLIT_SETTINGS | ({"server.port": str(options.port)} if options.port else {})
    command = [sys.executable, "-P", "-m", "explorer.serving", "run", str(ROOT / "explorer" / "app.py")]
    command += [f"--{name}={value}" for name, value in settings.items()]
    command += [f"--server.allowedHosts={name}" for name in LOOPBACK_NAMES]
    os.execve(sys.executable, command, environment)
