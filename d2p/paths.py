"""Where the files that come with D2P are. A wheel holds them inside the package; a checkout, beside it."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
ROOT = PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parent
ASSETS = ROOT / "assets"
SHIPPED_MODEL = ROOT / "checkpoints" / "d2p"
