"""Every setting of a run, with its default."""

from difflib import get_close_matches
from typing import Annotated, Any, Literal, Self

from psutil import cpu_count
from pydantic import (
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    ValidationError,
    model_validator,
)

from d2p.errors import InputError
from d2p.model.config import ConfigTable, ModelConfig
from d2p.rl.policy_gradient import Objective
from d2p.rl.returns import Target
from d2p.search.options import BONUS, SELECTION, Bonus, Tuning

STAGE_LENGTHS = ("iterations", "minutes")
_WHOLE_RUN = (
    "seed",
    "split_seed",
    "fewest_held_out",
    "start",
    "specialise",
    "device",
    "workers",
    "checkpoint_seconds",
    "kept_checkpoints",
    "tensorboard",
    "stages",
)
_MOST_DRIFT = 0.1
_MOST_DEFAULT_WORKERS = 8  # Each takes about 0.5 GB.

Share = Annotated[float, Field(ge=0, le=1)]


class LossWeights(ConfigTable):
    price: NonNegativeFloat = 1.0
    imitation: NonNegativeFloat = 0.3
    value: NonNegativeFloat = 1.0
    goal: NonNegativeFloat = 1.0
    action: NonNegativeFloat = 0.5
    summary: NonNegativeFloat = 0.5
    token_kl: NonNegativeFloat = 0.01  # On the nats above `token_nats`, and so is `state_goal_kl`.
    state: NonNegativeFloat = 0.1
    state_kl: NonNegativeFloat = 0.0002
    state_goal: NonNegativeFloat = 0.5
    state_goal_kl: NonNegativeFloat = 0.003
    reward: NonNegativeFloat = 0.5
    discount: NonNegativeFloat = 0.5
    mask: NonNegativeFloat = 1.0
    identity: NonNegativeFloat = 1.0
    differs: NonNegativeFloat = 1.0
    meta: NonNegativeFloat = 0.1
    binding: NonNegativeFloat = 1.0
    next_goal: NonNegativeFloat = 1.0
    dynamics: NonNegativeFloat = 0.01
    representation: NonNegativeFloat = 0.001


class QueryConfig(ConfigTable):
    """Problems attempted in each iteration, by each planner."""

    priced: NonNegativeInt = 24
    greedy: NonNegativeInt = 12
    random: NonNegativeInt = 4
    mcts: NonNegativeInt = 1
    optimistic: NonNegativeInt = 0
    inferences: PositiveInt = 50_000
    price_noise: NonNegativeFloat = 0.25
    epsilon: Share = 0.2
    simulations: PositiveInt = 64
    selection: str = SELECTION
    episodes: PositiveInt = 100  # Of an optimistic query, whose horizon is the step limit.
    bonus: Bonus = BONUS
    step_limit: PositiveInt = 32
    real_steps: PositiveInt | None = None  # A cap on each iteration's inferences, for fair comparisons.
    engine: Literal["kernel", "prolog"] = "kernel"

    @model_validator(mode="after")
    def _suits_the_planners(self) -> Self:
        try:
            Tuning(selection=self.selection).check("mcts")
            Tuning(bonus=self.bonus).check("optimistic")
        except InputError as error:
            raise ValueError(str(error)) from None
        return self


class ReplayConfig(ConfigTable):
    proofs: PositiveInt = 50_000
    attempts: PositiveInt = 8_000
    proof_share: Share = 0.75
    false_dreams: PositiveInt = 1_000
    false_dream_share: Share = 0.2
    first_problems: NonNegativeInt = 200
    first_at_once: PositiveInt = 200  # Before the first iteration, and then in each.
    first_inferences: NonNegativeInt = 20_000  # Of unguided search; 0 starts from random play alone.


class DreamConfig(ConfigTable):
    mode: Literal["batched", "a3c", "off"] = "batched"
    behaviour: Literal["actor_critic", "fitted_q"] = "actor_critic"
    objective: Objective = "a2c"  # The actor's.
    target: Target = "td_lambda"  # The critic's.
    epsilon: Share = 0.3  # Of fitted Q's play.
    every: PositiveInt = 4  # Updates of the world model per dream.
    workers: PositiveInt = 2
    problems: PositiveInt = 6
    unsolved_share: Share = 0.5  # Of those, dreamed from their start. The rest go on from the replay.
    rollouts: PositiveInt = 3  # From each state.
    search_steps: NonNegativeInt = 0  # Of a dreamed search, on each of the unsolved problems.
    horizon: PositiveInt = 24
    temperature: PositiveFloat = 0.5
    trace: Share = 0.9
    entropy: NonNegativeFloat = 0.01
    anchor: NonNegativeFloat = 1.0
    price_weight: NonNegativeFloat = 0.01  # At 0.1, the prices grow too greedy for a search.
    learning_rate: PositiveFloat = 0.0005
    slow_critic: Share = 0.05


class HeadConfig(ConfigTable):
    """One planner's searches in each iteration, and the updates of its head that follow them."""

    problems: NonNegativeInt = 0
    inferences: PositiveInt = 600_000
    harden: bool = False  # For a library: see `d2p data harden`.
    hindsight: NonNegativeInt = 0  # Problems made from each failed search, if its engine derives clauses.
    noise: NonNegativeFloat = 0.0  # On the prices, so that a problem that comes again is searched anew.
    least_needless: PositiveInt = 40  # A search that wasted fewer choices has too little to teach.
    passes: PositiveInt = 2
    batch_problems: PositiveInt = 8
    learning_rate: PositiveFloat = 0.004
    averaging: Share = 0.01


class AutoConfig(ConfigTable):
    """Its searches train the scheduler, and the winning engine's head. Validation has the same limit."""

    problems: NonNegativeInt = 0
    inferences: PositiveInt = 4_000_000
    harden: bool = False
    hindsight: NonNegativeInt = 0
    noise: NonNegativeFloat = 0.0
    timed: bool = False  # Whether to learn how long turns take. Such a run cannot be repeated exactly.
    courses: PositiveInt = 400  # It learns from so many of the latest.
    updates: NonNegativeInt = 3  # Of the scheduler's world model, in each iteration.
    batch_courses: PositiveInt = 48
    dreams: NonNegativeInt = 1  # Updates of its actor and critic.
    batch_dreams: PositiveInt = 16
    horizon: int = Field(100, ge=3)  # In turns.
    learning_rate: PositiveFloat = 0.002
    dream_learning_rate: PositiveFloat = 0.001
    averaging: Share = 0.1


class TrainConfig(ConfigTable):
    seed: int = Field(0, ge=0, lt=2**63)
    split_seed: NonNegativeInt = 0  # Of the held-out tenth. Apart from `seed`, so that runs can be compared.
    fewest_held_out: NonNegativeInt = 0  # Where a tenth is fewer; but never over a quarter.
    minutes: PositiveFloat = 10.0
    iterations: PositiveInt | None = None
    device: Literal["auto", "cpu", "cuda"] = "auto"
    threads: PositiveInt = 1
    start: Literal["nothing", "shipped"] = "nothing"  # Unless it is given a model to start from.
    specialise: bool = False  # Whether problems unlike the set's are left to the model that it started from.
    workers: PositiveInt | Literal["cores"] | None = None  # Local ones, by default one.
    checkpoint_seconds: NonNegativeFloat = 30.0
    kept_checkpoints: int = Field(8, ge=2)
    tensorboard: bool = True  # If it is installed.
    cached_problems: PositiveInt = 2_000
    discount: Share = 0.99
    train_steps: NonNegativeInt = 8
    batch_problems: PositiveInt = 10
    price_steps: NonNegativeInt = 0  # Updates of the prices alone, before each of the train steps.
    price_batch_problems: PositiveInt = 16
    price_smoothing: Share = 0.0  # Keeps prices that learn from few proofs from ruling out other choices.
    unroll: PositiveInt = 3
    longest_literal: int = Field(64, gt=0, le=256)  # Longer ones are rare, and cost their square.
    learning_rate: PositiveFloat = 0.004
    structure_learning_rate: NonNegativeFloat = 0.003  # 0 leaves the prices as they are.
    token_nats: NonNegativeFloat = 26.0  # What a token's latent may carry for free.
    weight_decay: NonNegativeFloat = 0.05
    averaging: Share = 0.005  # Checkpoints and queries use a running average of the weights.
    validate_every: PositiveInt = 5
    validation_problems: NonNegativeInt = 60
    validation_inferences: PositiveInt = 5_000
    model: ModelConfig = ModelConfig()
    losses: LossWeights = LossWeights()
    queries: QueryConfig = QueryConfig()
    replay: ReplayConfig = ReplayConfig()
    dream: DreamConfig = DreamConfig()
    auto: AutoConfig = AutoConfig()
    paths: HeadConfig = HeadConfig()
    saturation: HeadConfig = HeadConfig()
    stages: tuple[dict[str, Any], ...] = ()  # Each overrides settings for its `iterations`, or `minutes`.

    @property
    def traced(self) -> dict[str, Any]:
        """The settings of the planners whose searches train a head, or the scheduler."""
        return {
            name: table
            for name, table in self
            if isinstance(table, AutoConfig | HeadConfig) and table.problems
        }

    @property
    def local_workers(self) -> int | None:
        return min(cpu_count() or 1, _MOST_DEFAULT_WORKERS) if self.workers == "cores" else self.workers

    def of_stage(self, index: int) -> TrainConfig:
        if not self.stages:
            return self
        return TrainConfig(**merged(self.model_dump(exclude={"stages"}), self.stages[index]))

    @model_validator(mode="after")
    def _stages_fit(self) -> Self:
        for index, stage in enumerate(self.stages):
            try:
                model = self.of_stage(index).model
            except ValidationError as error:
                raise ValueError(f"stage {index + 1}: {_faults(error)}") from None
            sizes = [
                f"model.{n}" for n, v in model if not isinstance(v, bool) and v != getattr(self.model, n)
            ]
            if fixed := [*sizes, *[name for name in _WHOLE_RUN if name in stage]]:
                raise ValueError(f"stage {index + 1} sets {fixed[0]}, which holds for the whole run")
            if index < len(self.stages) - 1 and stage.keys().isdisjoint(STAGE_LENGTHS):
                raise ValueError(f"stage {index + 1} needs iterations or minutes")
        return self

    @model_validator(mode="after")
    def _trains_something(self) -> Self:
        if self.auto.problems and not self.model.scheduler:
            raise ValueError("auto.problems needs model.scheduler = true")
        if self.paths.problems and not self.model.copies:
            raise ValueError("paths.problems needs model.copies = true")
        if self.saturation.problems and not self.model.clauses:
            raise ValueError("saturation.problems needs model.clauses = true")
        if not self.traced and not self.train_steps:
            raise ValueError(
                "train_steps can be 0 only with auto.problems, paths.problems or saturation.problems"
            )
        return self

    @model_validator(mode="after")
    def _drifts_slowly(self) -> Self:
        new = self.queries.greedy + self.queries.random + self.queries.mcts + self.queries.optimistic
        if new > _MOST_DRIFT * self.replay.attempts:
            raise ValueError("an iteration may replace at most a tenth of replay.attempts")
        return self


def merged(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    tables = {n for n in changes if isinstance(changes[n], dict) and isinstance(base.get(n), dict)}
    return base | changes | {name: base[name] | changes[name] for name in tables}


def _faults(error: ValidationError) -> str:
    faults = []
    for fault in error.errors():
        path, cause = list(map(str, fault["loc"])), fault["msg"].removeprefix("Value error, ")
        if fault["type"] == "extra_forbidden":
            table: Any = TrainConfig.model_fields[path[0]].annotation if len(path) > 1 else TrainConfig
            close = get_close_matches(path[-1], table.model_fields, 1)
            cause = "there is no such setting" + (f" (is it {close[0]}?)" if close else "")
        faults.append(f"{'.'.join(path)}: {cause}" if path else cause)
    return "; ".join(faults)


def validated(settings: dict[str, Any], where: object) -> TrainConfig:
    try:
        return TrainConfig.model_validate(settings)
    except ValidationError as error:
        raise InputError(f"bad settings in {where}: {_faults(error)}") from None
