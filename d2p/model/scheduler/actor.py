"""The scheduler at work in one search. It runs on numpy, and keeps the search's course."""

from collections.abc import Sequence
from time import thread_time

import numpy as np

from d2p.engines.interface import Engine
from d2p.engines.records import Floats
from d2p.model.scheduler.course import REPORT_WIDTH, Course, Lineup, UsualShare, report_of
from d2p.model.scheduler.network import CLASSES, GROUPS, HIDDEN, SchedulerNetwork

_FIRST_CLASSES = CLASSES * np.arange(GROUPS)


class Actor:
    def __init__(
        self,
        network: SchedulerNetwork,
        features: Floats,
        strategies: Sequence[UsualShare],
        rng: np.random.Generator | None = None,
    ) -> None:
        """With `rng` it explores: some strategies and families are favoured all through the search."""
        self.network, self._entries = network, strategies
        self._reading = network.read(lineup := Lineup.of(features, strategies))
        self._state = network.first_state(self._reading, np.ones(len(strategies), bool))
        self._outlook = network.outlook_in(self._reading, self._state)
        self._favours = rng.standard_normal(lineup.rows.max() + 1)[lineup.rows].sum(1) if rng else 0.0
        self._places, self._began = list[int](), 0.0
        self._reports, self._gave_up, self._seconds = list[Floats](), list[bool](), list[float]()

    def next_turn(self) -> tuple[int, int]:
        logits = self.network.logits(self._state, self._outlook)
        self._places.append(place := int((logits + self._favours).argmax()))
        self._began = thread_time()
        return place, int(self._outlook.lengths[place])

    def note(self, engine: Engine, _: float) -> None:
        self._seconds.append(thread_time() - self._began)
        self._reports.append(report := report_of(engine.counters()))
        self._gave_up.append(gave_up := engine.outcome is not None)
        network, place = self.network, self._places[-1]
        taken, latent = (
            np.arange(len(self._entries)) == place,
            self._believe(self._outlook.actions[place], report),
        )
        self._state = network.after(self._state, self._outlook, taken, gave_up, *latent)
        self._outlook = network.outlook_in(self._reading, self._state)

    def forecast(self, inferences: float) -> float:
        _, rates = self.network.judged(self._state, self._outlook)
        end = np.array([self._state.given.sum() + np.clip(inferences, 0, 1e15)], np.float32)
        hazard = self.network.hazards(self._state, rates, end)[0] * self._state.are_live.any()
        return float(-np.expm1(-hazard))

    def course(self, is_decided: bool = False) -> Course:
        """Less a turn that is under way, unless that one decided the problem."""
        turns = len(self._reports) + is_decided
        reports = np.array(self._reports + [np.zeros(REPORT_WIDTH)] * is_decided, np.float32)
        return Course(
            self._reading.lineup.features,
            self._entries,
            self._places[:turns],
            reports.reshape(turns, REPORT_WIDTH),
            self._gave_up + [False] * is_decided,
            self._seconds + [0.0] * is_decided,
            is_decided,
        )

    def _believe(self, action: Floats, report: Floats) -> tuple[Floats, Floats]:
        """`StateSpace`'s step and the mode of its posterior, without torch."""
        weights, linear, before = self.network.weights, self.network.linear, self._state.hidden
        heard, kept = (
            weights[f"recurrent.cell.weight_{side}"] @ inputs + weights[f"recurrent.cell.bias_{side}"]
            for side, inputs in (("ih", np.concatenate([self._state.code, action])), ("hh", before))
        )
        reset, update = (0.5 + 0.5 * np.tanh((heard + kept)[: 2 * HIDDEN] / 2)).reshape(2, HIDDEN)
        new = np.tanh(heard[2 * HIDDEN :] + reset * kept[2 * HIDDEN :])
        hidden = new + update * (before - new)
        seen = np.maximum(linear("recurrent.posterior.0", np.concatenate([hidden, report])), 0)
        classes = linear("recurrent.posterior.2", seen).reshape(GROUPS, CLASSES).argmax(1)
        return hidden, np.add.reduce(weights["recurrent.codes.weight"].take(classes + _FIRST_CLASSES, 1), 1)
