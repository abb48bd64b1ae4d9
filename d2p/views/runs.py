"""Runs as the explorer offers them: a safe place for a new one, its command, and its newest proofs."""

import shlex
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from d2p.data.sets import short_name
from d2p.errors import InputError
from d2p.system.files import as_csv
from d2p.training.launch import new_run, train_in_background, unused_run_path
from d2p.training.presets import load_preset
from d2p.training.proof_log import FoundProof
from d2p.training.run_folder import Proved, RunFolder, RunPlan

LONGEST_NAME = 60

Metrics = Sequence[Mapping[str, Any]]


class Launch(NamedTuple):
    """Apart from the problems, each field is the option of `d2p train` of that name."""

    problems: str
    out: Path
    preset: str
    minutes: float | None = None
    seed: int | None = None
    workers: int | None = None
    valid: str | None = None
    model: str | None = None

    @property
    def command(self) -> str:
        options = [(f"--{name}", str(value)) for name, value in self._asdict().items() if value is not None]
        return shlex.join(["d2p", "train", self.problems, *[word for pair in options[1:] for word in pair]])

    def start(self) -> RunFolder:
        config = load_preset(self.preset, minutes=self.minutes, seed=self.seed, workers=self.workers)
        run = new_run(self.out, config, self.problems, self.valid, self.model)
        train_in_background(run)
        return run


def run_path(home: Path, name: str, problems: str) -> Path:
    """A new folder directly in `home`. With no name given, it is named after the problems."""
    name = name or unused_run_path(problems, home).name
    if name.startswith(".") or not name.isprintable() or {"/", "\\"} & set(name) or len(name) > LONGEST_NAME:
        raise InputError(f"a run's name has no slash, no dot in front, and up to {LONGEST_NAME} characters")
    if (home / name).exists():
        raise InputError(f"there is a run called {name} already; choose another name")
    return home / name


def delete_run(run: RunFolder) -> None:
    """A run that is only linked to loses its link."""
    if not run.exists or run.control.is_running:
        raise InputError(f"{run.path.name} is being trained, or is gone already")
    if run.path.is_symlink():
        run.path.unlink()
    else:
        shutil.rmtree(run.path)


def plan_as_table(plan: RunPlan) -> dict[str, str]:
    """Every setting, by its dotted name."""
    sources = {"problems": plan.problems, "held out": plan.valid, "started from": plan.start_from}
    table = {name: short_name(source) if source else "" for name, source in sources.items()}
    for name, value in plan.config.model_dump().items():
        parts = {f"{name}.{k}": v for k, v in value.items()} if isinstance(value, dict) else {name: value}
        table |= {key: "" if part in (None, ()) else str(part) for key, part in parts.items()}
    return table


class HeldOutTest(NamedTuple):
    """Runs with equal ones can be compared by their held-out rates."""

    about: str
    problems: str
    split_seed: int


def held_out_test(plan: RunPlan, metrics: Metrics) -> HeldOutTest:
    count = next(
        (f" of {line['held_out_problems']:,.0f}" for line in metrics if "held_out_problems" in line), ""
    )
    about = f"share{count} proved in {plan.config.validation_inferences:,} inferences"
    problems = plan.valid or f"a tenth of {plan.problems}, or {plan.config.fewest_held_out}"
    return HeldOutTest(about, problems, plan.config.split_seed)


def auto_test(plan: RunPlan, metrics: Metrics) -> HeldOutTest:
    count = next((f" of {line['auto_problems']:,.0f}" for line in metrics if "auto_problems" in line), "")
    about = f"number{count} decided in {plan.config.auto.inferences:,} inferences"
    return held_out_test(plan, metrics)._replace(about=about)


def metrics_as_csv(runs: Mapping[str, Metrics]) -> str:
    lines = [{"run": name, **line} for name, metrics in runs.items() for line in metrics]
    columns = list({name: None for line in lines for name in line})
    return as_csv([columns, *[map(line.get, columns) for line in lines]])


def newly_proved(run: RunFolder) -> list[Proved]:
    """Each problem's first proof, the latest first. Up to format 3, a run kept only its tableaux."""
    first = {
        proof.problem: Proved(proof.problem, proof.planner, proof.seconds) for proof in run.proofs()[::-1]
    }
    first |= {one.problem: one for one in run.proved()}
    return sorted(first.values(), key=lambda one: -(one.seconds or 0))


def found_by_dreaming(run: RunFolder) -> list[FoundProof]:
    """Each problem's shortest such proof, the latest first. A search may have proved the problem before."""
    dreamed = {proof.problem: proof for proof in run.proofs() if proof.planner == "dreaming"}
    return sorted(dreamed.values(), key=lambda one: -(one.seconds or 0))
