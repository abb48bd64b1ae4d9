"""The two updates of Algorithm 6, and the weights and optimisers that they change."""

import copy
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import torch
from torch import Tensor

from d2p.model.networks import Model
from d2p.model.scene import Scene
from d2p.training.batches import cut_windows
from d2p.training.config import TrainConfig
from d2p.training.dreaming import dream_losses
from d2p.training.losses import WorldLosses, price_loss
from d2p.training.optimiser import Optimiser, follow
from d2p.training.replay import Experience, Replay
from d2p.training.tasks import Task, Tasks


class Learner:
    def __init__(self, model: Model, config: TrainConfig, tasks: Tasks, replay: Replay) -> None:
        self.model, self._config, self._tasks, self._replay = model, config, tasks, replay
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
        self._optimisers = {
            name: Optimiser(dict(part.named_parameters()), rate, config.weight_decay)
            for name, (part, rate) in parts.items()
        }
        # What dreams teach the prices waits for the next update from proofs: the optimiser normalises
        # its steps, so only beside that gradient does `price_weight` mean anything.
        self._dreamed_gradients = {
            name: torch.zeros_like(w) for name, w in model.structure.named_parameters()
        }
        self._shared_weights = threading.Lock()

    def tensors(self) -> dict[str, Tensor]:
        """Everything that a resumed run needs. Writing to these restores it."""
        groups = {name: module.state_dict() for name, module in self._modules.items()}
        groups |= {f"optimiser.{name}": optimiser.state for name, optimiser in self._optimisers.items()}
        groups["dreamed"] = self._dreamed_gradients
        return {f"{group}.{name}": value for group, state in groups.items() for name, value in state.items()}

    def train_world_model(self, step: int, rng: np.random.Generator) -> dict[str, float]:
        config = self._config
        tasks, batch = self._draw(config.batch_problems, rng)
        if not batch:
            return {}
        matrices, graphs = [task.matrix for task in tasks], [task.graph for task in tasks]
        if config.model.world:
            scene = Scene(self.model, matrices, graphs, rng, noisy=True)
            losses = price_loss(scene.pricer, scene.offers, matrices, batch)
            if windows := cut_windows(tasks, batch, config, rng):
                losses |= WorldLosses(scene, windows, rng).compute(unroll=config.losses.dynamics > 0)
        else:
            encoder = self.model.structure.encoder()
            losses = price_loss(encoder, encoder.offers(encoder.encode(graphs)), matrices, batch)
        weights = config.losses.model_dump()
        if not (terms := [weights[name] * loss for name, loss in losses.items() if weights[name]]):
            return {}
        total = torch.stack(terms).sum()
        total.backward()
        for name, weight in self.model.structure.named_parameters():
            if weight.grad is not None:
                weight.grad += self._dreamed_gradients[name]
                self._dreamed_gradients[name].zero_()
        for name in self._optimisers.keys() - {"behaviour"}:
            self._optimisers[name].step()
        follow(self.average, self.model, max(config.averaging, 9 / (10 + step)))
        return {"loss": total.item()} | {f"loss_{name}": loss.item() for name, loss in losses.items()}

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
            tasks, batch = self._draw(problems, rng)
            local, slow = copy.deepcopy(shared), copy.deepcopy(self._slow)
        if not batch:
            return {}
        with torch.set_grad_enabled(config.dream.price_weight > 0):
            scene = Scene(self.model, [task.matrix for task in tasks], [task.graph for task in tasks], rng)
        windows = cut_windows(tasks, batch, config, rng)
        if (dreamed := dream_losses(scene, windows, local, slow, config, rng)) is None:
            return {}
        prices = list(self.model.structure.parameters())
        gradients = torch.autograd.grad(dreamed[0], [*prices, *local.parameters()], allow_unused=True)
        with self._shared_weights:
            for parameter, gradient in zip(shared.parameters(), gradients[len(prices) :], strict=True):
                parameter.grad = gradient
            self._optimisers["behaviour"].step()
            follow(self._slow, shared, config.dream.slow_critic)
            for waiting, gradient in zip(self._dreamed_gradients.values(), gradients, strict=False):
                if gradient is not None:
                    waiting += config.dream.price_weight * gradient
        return dreamed[1]

    def _draw(self, count: int, rng: np.random.Generator) -> tuple[list[Task], list[Experience]]:
        tasks, batch = [], []
        for experience in self._replay.sample(count, rng):
            if task := self._tasks.find(experience.problem):
                tasks.append(task)
                batch.append(experience)
            else:
                self._replay.forget(experience.problem)
        return tasks, batch
