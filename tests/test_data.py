import io
import shutil
import tarfile
import zipfile

import pytest

import d2p
from d2p.data import downloads
from d2p.data.examples import EXAMPLES, examples
from d2p.data.generators import FAMILIES, generate
from d2p.data.sets import open_set


def write_tar(path, files):
    path.parent.mkdir(parents=True, exist_ok=True)
    with tarfile.open(path, "w:gz") as archive:
        for name, text in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text.encode()))


def test_there_are_sixty_examples_each_with_its_own_title_and_a_sentence():
    assert len({example.title for example in examples().values()}) == len(examples()) >= 60
    assert all(example.about.endswith(".") for example in examples().values())


@pytest.mark.parametrize("family", FAMILIES)
def test_generators_are_seeded_and_give_theorems_that_grow_harder(family):
    problems = list(generate(family, 60, 1))
    assert problems == list(generate(family, 60, 1)) != list(generate(family, 60, 2))
    results = [d2p.prove(d2p.parse(text), planner="unguided", inferences=100_000) for _, text in problems]
    assert {result.status for result in results} <= {"Theorem", "ResourceOut"}
    assert all(result.proof for result in results[::6])
    assert sum(r.inferences for r in results[5::6]) > 2 * sum(r.inferences for r in results[::6])


@pytest.mark.parametrize("kind", ["zip", "gztar", "xztar"])
def test_an_archive_is_the_same_set_as_its_folder(tmp_path, kind):
    archive = shutil.make_archive(str(tmp_path / "set"), kind, EXAMPLES.parent, "examples")
    contents = [
        {name: file.read_bytes() for name, file in open_set(s).items()} for s in (archive, "examples")
    ]
    assert contents[0] == contents[1]


def test_litter_and_axiom_files_are_not_problems(tmp_path):
    with zipfile.ZipFile(archive := tmp_path / "set.zip", "w") as zipped:
        zipped.writestr("set/a.p", "include('b.ax').")
        for name in ("set/b.ax", "__MACOSX/set/._a.p", "set/.DS_Store", "set/README"):
            zipped.writestr(name, "fof(a, axiom, p).")
    assert [len(d2p.load(file).statements) for file in open_set(str(archive)).values()] == [1]


def test_bad_sets_are_refused_with_the_cause(tmp_path):
    write_tar(tmp_path / "escape.tar.gz", {"../outside.p": "fof(a, axiom, p)."})
    (tmp_path / "broken.zip").write_text("not a zip")
    (tmp_path / "empty").mkdir()
    causes = {
        "escape.tar.gz": "leads outside",
        "broken.zip": "not a readable",
        "empty": "no TPTP files",
        "x": "not a folder",
    }
    for name, cause in causes.items():
        with pytest.raises(d2p.D2PError, match=cause):
            open_set(str(tmp_path / name))
    with pytest.raises(d2p.D2PError, match="d2p data download m2k"):
        open_set("m2k")


def test_a_download_keeps_needed_premises_and_splits_by_article(tmp_path):
    listing = "C fof(t, axiom, p).\n+ fof(needed, axiom, p).\n- fof(spare, axiom, q).\n"
    # chord and zfmodel1 hash to the validation split, and jordan to training.
    problems = {f"top/nndata/{name}": listing for name in ("t1_chord", "t1_zfmodel1", "t1_jordan")}
    write_tar(tmp_path / "JUrban/deepmath/archive/edc772cf.tar.gz", problems)
    write_tar(
        tmp_path / "zsoltzombori/plcop/archive/72b157f5.tar.gz", {"top/theorems/m2np/t2_zfmodel1.p": "%"}
    )
    downloads.download("mizar40-valid", tmp_path.as_uri())
    texts = {name: file.read_text() for name, file in open_set("mizar40-valid").items()}
    assert texts == {"t1_chord": "fof(t, conjecture, p).\nfof(needed, axiom, p).\n"}
    with pytest.raises(d2p.D2PError, match="cannot download"):
        downloads.download("mptp2078-bushy", tmp_path.as_uri())
    with pytest.raises(d2p.D2PError, match="not here yet"):
        open_set("mptp2078-bushy")
