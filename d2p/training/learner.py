"""The two updates of Algorithm 6, and the weights and optimisers that they change."""

import copy
import math
import threading
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor

from d2p.engines.records import Floats
from d2p.errors import InputError
from d2p.model.checkpoint import Checkpoint
from d2p.model.familiarity import FAMILIAR_SHAPE, with_seen
from d2p.model.networks import Model, is_of_a_later_part
from d2p.model.scheduler.course import Course
from d2p.model.world.encoded_batch import EncodedBatch
from d2p.training.batches import cut_windows
from d2p.training.config import TrainConfig
from d2p.training.devices import device_named, mixed_precision
from d2p.training.dreaming import dream_and_replay, unsolved_tasks
from d2p.training.heads import HEADS
from d2p.training.losses import WorldLosses, price_loss
from d2p.training.optimiser import Optimiser, follow
from d2p.training.replay import Experience, ReplayBuffer
from d2p.training.replaying import DreamFindings
from d2p.training.scheduler.dreams import behaviour_losses, dream, forecast_loss
from d2p.training.scheduler.losses import world_losses
from d2p.training.tasks import Task, Tasks


def new_model(config: TrainConfig, checkpoints: Sequence[Checkpoint]) -> Model:
    """Seeded random weights, replaced by those that each checkpoint has in turn."""
    torch.manual_seed(config.seed)
    model = Model(config.model)
    for checkpoint in checkpoints:
        try:
            model.load_state_dict({n: torch.tensor(w) for n, w in checkpoint.weights.items()}, strict=False)
        except RuntimeError:
            raise InputError("the weights to start from do not fit their config") from None
    return model


class Learner:
    def __init__(self, model: Model, config: TrainConfig, tasks: Tasks, replay: ReplayBuffer) -> None:
        device = device_named(config.device)
        self.model, self._config, self._tasks, self._replay = model.to(device), config, tasks, replay
        self._mixed_precision = partial(mixed_precision, device)
        model.structure.requires_grad_(config.structure_learning_rate > 0)
        self._findings = list[DreamFindings]()
        self._skipped = self.failures_in_a_row = 0
        self.average = copy.deepcopy(model).requires_grad_(False)
        self._modules: dict[str, torch.nn.Module] = {"model": model, "average": self.average}
        parts: dict[str, tuple[torch.nn.Module, float]] = {
            "structure": (model.structure, config.structure_learning_rate)
        }
        if config.model.world:
            self._slow = copy.deepcopy(model.world.behaviour).requires_grad_(False)
            self._modules["slow"] = self._slow
            parts["world"] = model.world, config.learning_rate
            parts["behaviour"] = model.world.behaviour, config.dream.learning_rate
        for planner, head in HEADS.items():
            if (weights := getattr(model, head.part)) is not None:
                parts[head.part] = weights, getattr(config, planner).learning_rate
        self._optimisers = {
            name: Optimiser(dict(part.named_parameters()), rate, config.weight_decay)
            for name, (part, rate) in parts.items()
        }
        if model.scheduler is not None:
            parts_of = dict(model.scheduler.named_parameters())
            behaviour = {name: parts_of.pop(name) for name in list(parts_of) if name.startswith("behaviour")}
            self._optimisers["scheduler"] = Optimiser(
                parts_of, config.auto.learning_rate, config.weight_decay
            )
            self._optimisers["scheduling"] = Optimiser(
                behaviour, config.auto.dream_learning_rate, config.weight_decay
            )
        # What dreams teach the prices waits for the next update from proofs: the optimiser normalises
        # its steps, so only beside that gradient does `price_weight` mean anything.
        self._dreamed_gradients = {
            name: torch.zeros_like(w) for name, w in model.structure.named_parameters()
        }
        self._shared_weights = threading.Lock()
        self.familiar = torch.zeros(FAMILIAR_SHAPE)  # Of a run that specialises.

    def tensors(self) -> dict[str, Tensor]:
        """Everything that a resumed run needs. Writing to these restores it."""
        groups = {name: module.state_dict() for name, module in self._modules.items()}
        groups |= {f"optimiser.{name}": optimiser.state for name, optimiser in self._optimisers.items()}
        groups["dreamed"] = self._dreamed_gradients
        groups["problems"] = {"familiar": self.familiar} if self._config.specialise else {}
        return {f"{group}.{name}": value for group, state in groups.items() for name, value in state.items()}

    def arrays(self) -> dict[str, np.ndarray]:
        return {name: tensor.cpu().numpy().copy() for name, tensor in self.tensors().items()}

    def restore(self, arrays: dict[str, np.ndarray]) -> None:
        for name, tensor in self.tensors().items():
            if name in arrays or not is_of_a_later_part(name):
                tensor.copy_(torch.tensor(arrays[name]).view_as(tensor))

    def note_seen(self, features: Iterable[Floats]) -> None:
        self.familiar.copy_(torch.tensor(with_seen(self.familiar.numpy(), features)))

    def is_finite(self) -> bool:
        return all(weight.isfinite().all() for weight in self.average.parameters())

    def take_skipped(self) -> int:
        """The updates passed over since the last call."""
        skipped, self._skipped = self._skipped, 0
        return skipped

    def take_findings(self) -> list[DreamFindings]:
        """What dreams have found since the last call."""
        findings, self._findings = self._findings, []
        return findings

    def train_prices(self, step: int, rng: np.random.Generator) -> dict[str, float]:
        """An update of the prices alone, which costs a fraction of a whole one."""
        losses = self._price_loss(*self._draw(self._config.price_batch_problems, rng, proved_only=True))
        return {
            name: loss for name, loss in self._descend(losses, ["structure"], step).items() if name != "loss"
        }

    def train_world_model(self, step: int, rng: np.random.Generator) -> dict[str, float]:
        config = self._config
        tasks, batch = self._draw(config.batch_problems, rng)
        if not batch or not config.model.world:
            return self._descend(self._price_loss(tasks, batch), ["structure"], step)
        matrices = [task.matrix for task in tasks]
        encoded = EncodedBatch(self.model, matrices, [task.graph for task in tasks], rng, noisy=True)
        losses = price_loss(encoded.price_head, encoded.offers, matrices, batch, config.price_smoothing)
        if windows := cut_windows(tasks, batch, config, rng):
            with self._mixed_precision():
                world = WorldLosses(encoded, windows, config.token_nats, rng)
                losses |= world.compute(unroll=config.losses.dynamics > 0)
        return self._descend(losses, ["structure", "world"], step)

    def train_head(
        self, planner: str, examples: list[Any], rng: np.random.Generator
    ) -> Iterator[dict[str, float]]:
        """A few passes over fresh examples. They are not kept: each suits the prices that found it."""
        config, part = self._config.traced[planner], HEADS[planner].part
        weights, average = getattr(self.model, part), getattr(self.average, part)
        for _ in range(config.passes if examples else 0):
            for batch in np.array_split(
                rng.permutation(len(examples)), max(1, len(examples) // config.batch_problems)
            ):
                loss = HEADS[planner].loss_of(weights.encoder(), [examples[place] for place in batch])
                loss.backward()
                if self._step([part], figures := {f"loss_{part}": loss.item()}):
                    steps = float(self._optimisers[part].state["steps"])
                    follow(average, weights, max(config.averaging, 9 / (10 + steps)))
                    yield figures

    def train_scheduler(
        self, courses: Sequence[Course], rng: np.random.Generator
    ) -> Iterator[dict[str, float]]:
        """Its world model learns from the latest courses, and then its actor and critic in dreams."""
        config, weights, average = self._config.auto, self.model.scheduler, self.average.scheduler
        if not (courses := courses[-config.courses :]) or weights is None or average is None:
            return
        for part in ["scheduler"] * config.updates + ["scheduling"] * config.dreams:
            batch, figures = (
                [courses[place] for place in rng.integers(len(courses), size=config.batch_courses)],
                {},
            )
            if part == "scheduler":
                losses = world_losses(weights, batch)
            else:
                dreams = dream(weights, batch[: config.batch_dreams], config.horizon)
                losses, figures["scheduler_return"] = behaviour_losses(weights, dreams)
                losses["forecast"] = forecast_loss(weights, batch)
            torch.stack(list(losses.values())).sum().backward()
            if self._step(
                [part], figures := figures | {f"scheduler_{n}": x.item() for n, x in losses.items()}
            ):
                steps = float(self._optimisers["scheduler"].state["steps"])
                follow(average, weights, max(config.averaging, 9 / (10 + steps)))
                yield figures

    def _price_loss(self, tasks: list[Task], batch: list[Experience]) -> dict[str, Tensor]:
        if not batch:
            return {}
        encoder = self.model.structure.encoder()
        offers = encoder.offers(encoder.encode([task.graph for task in tasks]))
        return price_loss(
            encoder, offers, [task.matrix for task in tasks], batch, self._config.price_smoothing
        )

    def _descend(self, losses: dict[str, Tensor], parts: list[str], step: int) -> dict[str, float]:
        weights = self._config.losses.model_dump()
        if not (terms := [weights[name] * loss.float() for name, loss in losses.items() if weights[name]]):
            return {}
        total = torch.stack(terms).sum()
        if total.requires_grad:
            total.backward()
        for name, weight in self.model.structure.named_parameters():
            if weight.grad is not None:
                weight.grad += self._dreamed_gradients[name]
                self._dreamed_gradients[name].zero_()
        figures = {"loss": total.item()} | {f"loss_{name}": loss.item() for name, loss in losses.items()}
        if not self._step(parts, figures):
            return {}
        follow(self.average, self.model, max(self._config.averaging, 9 / (10 + step)))
        return figures

    def _step(self, parts: list[str], figures: dict[str, float]) -> bool:
        """An update that is not finite throughout is passed over, and changes nothing."""
        optimisers = [self._optimisers[part] for part in parts]
        is_sound = all(map(math.isfinite, figures.values())) and all(o.clip() for o in optimisers)
        for optimiser in optimisers:
            optimiser.step() if is_sound else optimiser.clear()
        self._skipped += not is_sound
        self.failures_in_a_row = 0 if is_sound else self.failures_in_a_row + 1
        return is_sound

    def dream(self, rng: np.random.Generator) -> dict[str, float]:
        """Batched, one update. As A3C, each worker dreams its share, and updates when it is done."""
        dream = self._config.dream
        if dream.mode == "off" or not self._config.model.world:
            return {}
        if dream.mode == "batched":
            return self._dream_and_update(dream.problems, rng)
        problems = max(1, dream.problems // dream.workers)
        with ThreadPoolExecutor(dream.workers) as workers:
            reports = list(
                workers.map(self._dream_and_update, [problems] * dream.workers, rng.spawn(dream.workers))
            )
        return max(reports, key=len)

    def _dream_and_update(self, problems: int, rng: np.random.Generator) -> dict[str, float]:
        config, shared = self._config, self.model.world.behaviour
        with self._shared_weights:
            unsolved = int(problems * config.dream.unsolved_share + rng.random())
            tasks, batch = self._draw(problems - unsolved, rng)
            windows = cut_windows(tasks, batch, config, rng)
            fresh = unsolved_tasks(self._tasks, self._replay, unsolved, rng)
            local, slow = copy.deepcopy(shared), copy.deepcopy(self._slow)
        if not (tasks := tasks + fresh):
            return {}
        with torch.set_grad_enabled(config.dream.price_weight > 0):
            encoded = EncodedBatch(
                self.model, [task.matrix for task in tasks], [task.graph for task in tasks], rng
            )
        with self._mixed_precision():
            dreamed = dream_and_replay(encoded, tasks, len(fresh), windows, (local, slow), config, rng)
        if dreamed is None:
            return {}
        prices = [weight for weight in self.model.structure.parameters() if weight.requires_grad]
        gradients = torch.autograd.grad(dreamed[0], [*prices, *local.parameters()], allow_unused=True)
        with self._shared_weights:
            self._findings += dreamed[2]
            for parameter, gradient in zip(shared.parameters(), gradients[len(prices) :], strict=True):
                parameter.grad = gradient
            if not self._step(["behaviour"], dreamed[1]):
                return {}
            follow(self._slow, shared, config.dream.slow_critic)
            for waiting, gradient in zip(
                self._dreamed_gradients.values(), gradients[: len(prices)], strict=False
            ):
                if gradient is not None and gradient.isfinite().all():
                    waiting += config.dream.price_weight * gradient
        return dreamed[1]

    def _draw(
        self, count: int, rng: np.random.Generator, proved_only: bool = False
    ) -> tuple[list[Task], list[Experience]]:
        tasks, batch = [], []
        for experience in self._replay.sample(count, rng, proved_only):
            if task := self._tasks.find(experience.problem):
                tasks.append(task)
                batch.append(experience)
            else:
                self._replay.forget(experience.problem)
        return tasks, batch
