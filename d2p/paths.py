"""Where the bundled files are."""

from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ASSETS = ROOT / "assets"
SHIPPED_MODEL = ROOT / "checkpoints" / "d2p"
