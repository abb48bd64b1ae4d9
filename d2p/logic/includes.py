"""Where an included file is: beside the file that names it, under $TPTP, or at the root of its collection."""

import os
import re
from pathlib import Path

FENCE_FILE = ".fence"  # Problems below a folder that holds this include only from it and from $TPTP.


def fence_around(folder: Path | None) -> Path | None:
    around = (folder.resolve() / FENCE_FILE).parents if folder else ()
    return next((folder for folder in around if os.path.exists(folder / FENCE_FILE)), None)


def find_include(quoted: str, folder: Path | None, fence: Path | None) -> Path:
    """Raises FileNotFoundError, with the places tried."""
    file, library = re.sub(r"\\(.)", r"\1", quoted[1:-1]), os.environ.get("TPTP")
    places = [Path(place) / file for place in (folder, library) if place]
    # TPTP's own layout has Problems and Axioms side by side.
    above = (folder.resolve() / "any").parents if folder else ()
    places += [place.parent / file for place in above if place.name == "Problems"]
    looked = f"looked for {' and '.join(map(str, places))}; " if places else ""
    if fence and folder:
        # A browser uploads files without their folders, so the bare name counts too.
        places = [folder.resolve() / file, fence / file, fence / Path(file).name, *places[1:]]
        places = [Path(os.path.abspath(place)) for place in places]
        roots = [os.path.abspath(root) for root in (fence, library) if root]
        places = [place for place in places if any(map(place.is_relative_to, roots))]
        looked = "an upload reaches only the files uploaded with it and those under $TPTP; "
    for place in places:
        if os.path.isfile(place):
            return place.resolve()
    advice = "the TPTP variable " + (f"is {library}" if library else "is not set")
    raise FileNotFoundError(f"cannot find included file {file}: {looked}{advice}")
