"""Attempts at problems in the real calculus: by a planner, or by play. They give training its data."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
import torch

from d2p.budget import Budget
from d2p.engines.interface import OUT_OF_INFERENCES, Engine, GaveUp, Outcome, Refuted, Setup
from d2p.engines.records import Floats
from d2p.engines.tableau.episodes import checked_proof, goal_origins
from d2p.engines.tableau.steppers import open_stepper
from d2p.errors import OutOfTime
from d2p.model.checkpoint import Checkpoint
from d2p.model.features import problem_features
from d2p.model.networks import Model
from d2p.model.scheduler.actor import Actor
from d2p.model.scheduler.course import Course, family_of
from d2p.model.world.encoded_batch import EncodedBatch
from d2p.model.world.environment import read_problems
from d2p.proof.lemmas import Proof
from d2p.search.mcts.dreamed import judge_real
from d2p.search.options import Tuning
from d2p.search.planners import EpisodeSetup, planner_named
from d2p.search.portfolio import Portfolio
from d2p.search.registry import takers_of
from d2p.search.rollouts import judge_at_random, play
from d2p.training.config import TrainConfig
from d2p.training.heads import EXAMPLE_OF_TRACE, HEADS
from d2p.training.hindsight import problems_in_hindsight
from d2p.training.learner import new_model
from d2p.training.replay import Solution
from d2p.training.scheduler.course_log import within
from d2p.training.tasks import Task

PLAYERS = ("random", "greedy")  # One episode a problem, with no search.
_MORE_FROM_AXIOMS_ALONE, _LEMMA_INFERENCES = 4, 3_000_000
# Where terms grow at each step, a limit on inferences bounds no time, and one search would stall the run.
_LEAST_PATIENCE_SECONDS, _SLOWEST_PER_SECOND = 30.0, 100_000


class Method(NamedTuple):
    planner: str  # A name in the registry, or a player.
    inferences: int | None = None
    # What training takes from it: "proofs", "episodes" (failed ones too), "traces", or "" to validate.
    teaches: str = ""
    lemmas: int = 0  # To validate with nothing held out: it attempts this many of each problem's lemmas.

    @property
    def is_by_tableaux(self) -> bool:
        return self.planner not in ("auto", *HEADS)


class Attempt(NamedTuple):
    planner: str
    key: str
    proof: Proof | None = None  # It has passed the checker. It stays in the worker.
    solution: Solution | None = None
    is_proved: bool = False
    printed: str = ""  # The proof, if the run has none of this problem yet.
    failed_episode: Sequence[int] = ()
    inferences: int | None = None  # That a search needed to decide the problem, if it did.
    examples: Mapping[str, object] = {}  # For the heads, by their planners.
    features: Floats | None = None
    course: Course | None = None  # Of a search by `auto`,
    winner: str = ""  # and the planner that decided it, if that has a head.
    is_in_hindsight: bool = False  # Then the key is of the problem that it was made from.

    @property
    def name(self) -> str:
        return self.key.partition(" ")[2]


class Attempter:
    """Attempts tasks with one set of weights. `spent` counts real steps."""

    def __init__(self, config: TrainConfig, checkpoint: Checkpoint) -> None:
        self._config, self._checkpoint = config, checkpoint

    def attempt(
        self, method: Method, tasks: Sequence[Task], rng: np.random.Generator, spent: Budget
    ) -> list[Attempt]:
        if method.planner in PLAYERS:
            return self._play(method.planner, tasks, rng, spent)
        if method.is_by_tableaux:
            return [self._search_tableaux(method, task, rng, spent) for task in tasks]
        if method.lemmas:
            tasks = [lemma for task in tasks for lemma in _held_out_lemmas(task, method.lemmas)]
        return [attempt for task in tasks for attempt in self._search_and_look_back(method, task, rng, spent)]

    @cached_property
    def _model(self) -> Model:
        torch.set_num_threads(1)
        torch.set_flush_denormal(True)
        return new_model(self._config, [self._checkpoint]).eval().requires_grad_(False)

    def _run(
        self, method: Method, task: Task, rng: np.random.Generator, spent: Budget
    ) -> tuple[Engine, int | None]:
        """Also the inferences that it needed, if it decided the problem."""
        inferences = min(method.inferences or spent.inferences_left, spent.inferences_left)
        budget = Budget(_LEAST_PATIENCE_SECONDS + (method.inferences or 0) / _SLOWEST_PER_SECOND, inferences)
        engine = planner_named(method.planner, self._setup(method, rng)).start(task.matrix, budget)
        outcome: Outcome = OUT_OF_INFERENCES
        with suppress(OutOfTime):
            outcome = engine.finish(budget)
        spent.inferences += budget.inferences
        return engine, None if isinstance(outcome, GaveUp) else max(1, budget.inferences)

    def _search_tableaux(
        self, method: Method, task: Task, rng: np.random.Generator, spent: Budget
    ) -> Attempt:
        engine, _ = self._run(method, task, rng, spent)
        if isinstance(engine.outcome, Refuted):
            return _solved(method.planner, task, engine.outcome.actions)
        trace = engine.trace() if method.teaches == "episodes" else None
        return Attempt(method.planner, task.key, failed_episode=trace.selected.tolist() if trace else [])

    def _search_and_look_back(
        self, method: Method, task: Task, rng: np.random.Generator, spent: Budget
    ) -> Iterator[Attempt]:
        """A search for the heads. If it fails, what it derived is attempted by each of their engines."""
        most = self._config.traced[method.planner].hindsight if method.teaches else 0
        if most and method.inferences:  # So that it ends in the turn of now one strategy, now another.
            method = method._replace(inferences=int(method.inferences * rng.uniform(0.5, 1.5)))
        attempt, engine = self._search(method, task, rng, spent)
        yield attempt
        if most and not attempt.is_proved and (trace := engine.trace()):
            most *= 1 if task.matrix.from_conjecture.any() else _MORE_FROM_AXIOMS_ALONE
            for matrix in problems_in_hindsight(trace, most, rng):
                for planner in filter(self._config.traced.__contains__, EXAMPLE_OF_TRACE):
                    short = Method(planner, self._config.traced[planner].inferences // 3 + 1, "traces")
                    attempt, _ = self._search(short, Task(task.key, matrix), rng, spent)
                    yield attempt._replace(is_in_hindsight=True)

    def _search(
        self, method: Method, task: Task, rng: np.random.Generator, spent: Budget
    ) -> tuple[Attempt, Engine]:
        engine, inferences = self._run(method, task, rng, spent)
        proof = engine.outcome.checked(task.matrix) if isinstance(engine.outcome, Refuted) else None
        attempt = Attempt(method.planner, task.key, proof, is_proved=bool(proof), inferences=inferences)
        winner = method.planner
        if not method.teaches:
            return attempt, engine
        examples = dict[str, object]()
        if isinstance(engine, Portfolio):
            winner = next(
                filter(HEADS.__contains__, map(family_of, engine.at_work() if inferences else ())), ""
            )
            attempt = attempt._replace(
                winner=winner, course=self._course_of(engine, method, bool(inferences))
            )
        is_taught = proof and winner in EXAMPLE_OF_TRACE and winner in self._config.traced
        if is_taught and (trace := engine.trace()) and trace.matrix.is_small:
            least = self._config.traced[winner].least_needless
            if (taught := EXAMPLE_OF_TRACE[winner](trace, least, rng)) is not None:
                examples[winner] = taught
        return attempt._replace(examples=examples, features=problem_features(task.matrix)), engine

    def _course_of(self, engine: Portfolio, method: Method, is_decided: bool) -> Course | None:
        if not isinstance(actor := engine.scheduler, Actor):
            return None
        course = within(actor.course(is_decided), method.inferences or np.inf)
        return course if self._config.auto.timed else course._replace(seconds=[])

    def _setup(self, method: Method, rng: np.random.Generator) -> EpisodeSetup:
        queries, policy = self._config.queries, self._checkpoint.policy()
        noise = queries.price_noise if method.is_by_tableaux else getattr(self._config, method.planner).noise
        trains_a_head = not HEADS.keys().isdisjoint(self._config.traced)
        return EpisodeSetup(
            policy=replace(policy, noise=(noise, rng), general=None) if method.teaches else policy,
            records=method.teaches == "episodes" or (method.teaches == "traces" and trains_a_head),
            model=self._model if method.planner in takers_of("world model") else None,
            simulations=queries.simulations,
            episodes=queries.episodes,
            tuning=Tuning(queries.selection, None, queries.bonus, queries.step_limit),
            stepper=queries.engine,
            seed=int(rng.integers(2**62)) if method.teaches else 0,
        )

    def _play(
        self, player: str, tasks: Sequence[Task], rng: np.random.Generator, spent: Budget
    ) -> list[Attempt]:
        queries, is_random = self._config.queries, player == "random"
        judge = judge_at_random if is_random else partial(judge_real, encode_tasks(self._model, tasks))
        steppers = [open_stepper(queries.engine, task.matrix) for task in tasks]
        play(
            steppers,
            judge,
            [1.0 if is_random else queries.epsilon] * len(tasks),
            rng,
            spent,
            queries.step_limit,
        )
        return [
            _solved(player, task, stepper.actions)
            if stepper.proved
            else Attempt(player, task.key, failed_episode=stepper.actions)
            for task, stepper in zip(tasks, steppers, strict=True)
        ]


def _solved(planner: str, task: Task, actions: list[int]) -> Attempt:
    proof = checked_proof(task.matrix, actions)
    return Attempt(
        planner, task.key, proof, Solution(actions, goal_origins(task.matrix, proof), planner), True
    )


def _held_out_lemmas(task: Task, most: int) -> list[Task]:
    """They owe nothing to the model, so they are the same at each validation."""
    engine = planner_named("saturation", Setup(restarts=False, records=True)).start(task.matrix, Budget())
    engine.finish(Budget(inferences=_LEMMA_INFERENCES))
    trace, rng = engine.trace(), np.random.default_rng(0)
    matrices = problems_in_hindsight(trace, most, rng, held_out=True) if trace else []
    return [Task(f"{task.key}, lemma {number}", matrix) for number, matrix in enumerate(matrices, 1)]


def encode_tasks(model: Model, tasks: Sequence[Task]) -> EncodedBatch:
    return read_problems(model, [task.matrix for task in tasks], graphs=[task.graph for task in tasks])
