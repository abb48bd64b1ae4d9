"""What the scheduler makes of a state. It is written once: for torch to train, and for numpy to prove.

    world model   for each strategy's next turns: the chance of a verdict, of giving up, and their time
    merit         the best ratio of the chance of a verdict to time, over its next few turns (Gittins's index)
    actor         logit(strategy) = log(merit) + correction
    critic        the value of the state, and the forecast

Merits give the best order if strategies fail independently. The correction is what dreams teach beyond that.
With all weights zero, time goes by the usual weights.
"""

import math
from collections.abc import Mapping
from operator import attrgetter
from types import ModuleType
from typing import NamedTuple

import numpy as np

from d2p.model.features import FEATURES
from d2p.model.graph.network import Array
from d2p.model.scheduler.course import NAME_ROWS, REPORT_WIDTH, Lineup, given_after, turn_length

WIDTH, HIDDEN, GROUPS, CLASSES = 48, 24, 4, 8
DOUBLINGS = tuple(range(12, 22))  # The forecast has a rate for each. The last holds for all later ones.
_KNOTS, _FIRST_KNOT, _KNOT_SPACING = 7, math.log(6_000), math.log(3)
_OPENING = 2.0 ** DOUBLINGS[0]
_READING_TIME = 100_000  # Of the problem, before the first turn.
_START_TIME, _USUAL_GIVING_UP = 2_000, -5.0
# A strategy's share can fall short of its usual one by a factor that shrinks as the search goes on.
_MOST_LOG_SHORTFALL, _LEAST_LOG_SHORTFALL, _LONG_SEARCH = 6.0, 1.0, 2e8
_LOOK_AHEAD, _NEVER = 7, -1e4
_TABLE_GAIN = 2.0  # A row is trained only when its strategy has turns, so it takes larger steps.

# Inputs and outputs of the linear layers.
WORLD_LAYERS = {
    "problem": (FEATURES, WIDTH),
    "progress": (_KNOTS, WIDTH),
    "context": (2 * HIDDEN + _KNOTS, WIDTH),
    "own_report": (HIDDEN, WIDTH),
    "trunk": (WIDTH, WIDTH),
    "endings": (WIDTH, 2),
    "decoder_in": (2 * HIDDEN, WIDTH),
    "decoder_out": (WIDTH, REPORT_WIDTH),
}
BEHAVIOUR_LAYERS = {
    "actor_in": (WIDTH + 2, WIDTH // 2),
    "actor_out": (WIDTH // 2, 1),
    "critic_in": (WIDTH + HIDDEN + _KNOTS + 4, 2 * WIDTH),
    "critic_out": (2 * WIDTH, 1 + len(DOUBLINGS)),
}
TABLES = {"names": (NAME_ROWS, 2, WIDTH), "slopes": (NAME_ROWS, 4, FEATURES)}


def scheduler_shapes() -> dict[str, tuple[int, ...]]:
    recurrent = {
        "prior.0": (HIDDEN, HIDDEN),
        "prior.2": (HIDDEN, GROUPS * CLASSES),
        "posterior.0": (HIDDEN + REPORT_WIDTH, HIDDEN),
        "posterior.2": (HIDDEN, GROUPS * CLASSES),
    }
    shapes: dict[str, tuple[int, ...]] = {f"tables.{name}": shape for name, shape in TABLES.items()}
    for part, layers in {
        "world": WORLD_LAYERS,
        "behaviour": BEHAVIOUR_LAYERS,
        "recurrent": recurrent,
    }.items():
        for name, (inputs, outputs) in layers.items():
            shapes |= {f"{part}.{name}.weight": (outputs, inputs), f"{part}.{name}.bias": (outputs,)}
    for side, inputs in {"ih": HIDDEN + WIDTH, "hh": HIDDEN}.items():
        shapes[f"recurrent.cell.weight_{side}"] = 3 * HIDDEN, inputs
        shapes[f"recurrent.cell.bias_{side}"] = (3 * HIDDEN,)
    return shapes | {"recurrent.codes.weight": (HIDDEN, GROUPS * CLASSES)}


class ReadLineup(NamedTuple):
    """What holds for a whole search."""

    lineup: Lineup
    vectors: Array  # [strategies, WIDTH]
    promise: Array  # [strategies]: a part of each logit of a verdict. It is linear, and so learns fast.
    times: Array  # [strategies, 3]: to start its family, to start it, and for an inference.
    kin: Array  # [strategies, strategies]: 1 within a family.


class SearchState(NamedTuple):
    given: Array  # [strategies]
    are_live: Array  # [strategies]
    reported: Array  # [strategies, HIDDEN]: the code of its last turn.
    hidden: Array  # [HIDDEN]
    code: Array  # [HIDDEN]
    time: Array  # [1], by the model. The actor never reads a clock, so a search can be repeated.


class Outlook(NamedTuple):
    """Of each strategy's next turn."""

    actions: Array  # [strategies, WIDTH]
    vectors: Array  # [strategies, WIDTH]
    lengths: Array
    usual: Array  # Its logit by the usual weights.
    verdict_logits: Array
    giving_up_logits: Array
    times: Array
    merits: Array = None  # Their logarithms.


class SchedulerNetwork:
    """Every array may have more axes in front than its comment says."""

    def __init__(self, weights: Mapping[str, Array], library: ModuleType = np) -> None:
        self.weights, self._library = weights, library
        # numpy's own `clip` and `amax` take several times as long.
        names = (
            ("maximum", "minimum", "maximum.reduce") if library is np else ("clamp_min", "clamp_max", "amax")
        )
        self._at_least, self._at_most, self._largest = attrgetter(*names)(library)
        self._turns_ahead = self._array(range(_LOOK_AHEAD))
        self._knots, self._doublings = self._array(range(_KNOTS)), self._array(DOUBLINGS)

    def read(self, lineup: Lineup) -> ReadLineup:
        names, slopes = (_TABLE_GAIN * self.weights[f"tables.{n}"][lineup.rows].sum(-3) for n in TABLES)
        problem = self.linear("world.problem", lineup.features)[..., None, :]
        logs = (slopes * lineup.features[..., None, None, :]).sum(-1).clip(-8, 8)
        families = lineup.rows[..., 1]
        return ReadLineup(
            lineup,
            problem * (1 + names[..., 0, :]) + names[..., 1, :],
            logs[..., 0],
            self._library.exp(logs[..., 1:]) * self._array([_START_TIME, _START_TIME, 1]),
            self._library.asarray(families[..., None] == families[..., None, :], dtype=problem.dtype),
        )

    def first_state(self, reading: ReadLineup, are_live: Array) -> SearchState:
        reported = 0 * reading.vectors[..., :HIDDEN]
        blank = reported[..., 0, :]
        return SearchState(
            0 * reading.times[..., 0], are_live, reported, blank, blank, blank[..., :1] + _READING_TIME
        )

    def actions(self, reading: ReadLineup, given_by_the_end: Array) -> Array:
        return reading.vectors + self.linear("world.progress", self._scale(given_by_the_end))

    def context(self, hidden: Array, code: Array, total: Array, reported: Array) -> Array:
        """What the search has shown so far, for each strategy. `total` is what all have been given."""
        shared = self._library.concat([hidden, code, self._scale(total + _OPENING)], -1)
        return self.linear("world.context", shared)[..., None, :] + self.linear("world.own_report", reported)

    def outlook_in(self, reading: ReadLineup, state: SearchState) -> Outlook:
        context = self.context(state.hidden, state.code, state.given.sum(-1), state.reported)
        given = given_after(state.given, self._turns_ahead.reshape(-1, *[1] * state.given.ndim))
        ahead = self.outlook(reading, given, given + (reading.kin @ state.given[..., None])[..., 0], context)
        odds = self._library.exp(ahead.verdict_logits)
        survivals = (1 / (outcomes := 1 + odds)).cumprod(0)
        ratios = (survivals * odds).cumsum(0) / (survivals * outcomes * ahead.times).cumsum(0)
        merits = self._library.where(state.are_live, self._library.log(self._largest(ratios, 0)), _NEVER)
        return Outlook._make([*[part[0] for part in ahead[:-1]], merits])

    def outlook(self, reading: ReadLineup, given: Array, given_to_family: Array, context: Array) -> Outlook:
        log, lengths = self._library.log, turn_length(given, self._at_most)
        actions = self.actions(reading, by_the_end := given + lengths)
        vectors = self._at_least(self.linear("world.trunk", self._at_least(actions + context, 0)), 0)
        endings, times = self.linear("world.endings", vectors), reading.times
        usual = reading.lineup.log_weights - log(by_the_end + reading.lineup.head_starts)
        starting = (given_to_family == 0) * times[..., 0] + (given == 0) * times[..., 1]
        return Outlook(
            actions,
            vectors,
            lengths,
            usual,
            self._at_most(usual + log(lengths) + reading.promise + endings[..., 0], 20),
            endings[..., 1] + _USUAL_GIVING_UP,
            starting + lengths * times[..., 2],
        )

    def logits(self, state: SearchState, outlook: Outlook) -> Array:
        """The actor's."""
        return self.fair(state, outlook, self.corrected_merits(outlook))

    def corrected_merits(self, outlook: Outlook) -> Array:
        library, merits = self._library, outlook.merits
        behind = self._at_least(merits - self._largest(merits, -1)[..., None], -6) / 2
        inputs = [outlook.vectors, behind[..., None], library.log(outlook.times / outlook.lengths)[..., None]]
        return merits + self.mlp("behaviour.actor", library.concat(inputs, -1))[..., 0]

    def fair(self, state: SearchState, outlook: Outlook, logits: Array) -> Array:
        """Raises logits that fall too far behind their usual ones, so that no strategy is ever starved."""
        library = self._library
        shortfall = library.log(_LONG_SEARCH / (state.given.sum(-1) + _OPENING))
        shortfall = self._at_most(self._at_least(shortfall, _LEAST_LOG_SHORTFALL), _MOST_LOG_SHORTFALL)
        least = self._largest(logits - outlook.usual, -1) - shortfall
        return library.where(
            state.are_live, library.maximum(logits, outlook.usual + least[..., None]), _NEVER
        )

    def judged(self, state: SearchState, outlook: Outlook) -> tuple[Array, Array]:
        """The logit of the state's value, and the forecast's rates, [DOUBLINGS]."""
        library, live, total = self._library, state.are_live, state.given.sum(-1) + _OPENING
        chances = live / (1 + library.exp(-outlook.verdict_logits.clip(min=-30)))
        shares = (chances + 1e-12) / (chances + 1e-12).sum(-1)[..., None]
        best = self._largest(outlook.merits, -1).clip(min=-30) + library.log(state.time[..., 0])
        sizes = library.stack([chances.sum(-1) + 1e-4, total / 1e6, state.time[..., 0] / total], -1)
        pooled = (shares[..., None] * outlook.vectors).sum(-2)
        inputs = [pooled, state.hidden, self._scale(total), library.log(sizes) / 2, best[..., None] / 2]
        outputs = self.mlp("behaviour.critic", library.concat(inputs, -1))
        return outputs[..., 0], library.exp(outputs[..., 1:].clip(max=6) - 3)

    def hazards(self, state: SearchState, rates: Array, ends: Array) -> Array:
        """−log of the chance of no verdict, until the strategies have been given each of `ends` in all."""

        def doubled(total: Array) -> Array:
            passed = (self._library.log2(total + _OPENING)[..., None] - self._doublings).clip(min=0)
            return self._library.concat([passed[..., :-1].clip(max=1), passed[..., -1:]], -1)

        ahead = (doubled(ends) - doubled(state.given.sum(-1))[..., None, :]).clip(min=0)
        return (ahead * rates[..., None, :]).sum(-1)

    def after(
        self, state: SearchState, outlook: Outlook, taken: Array, ends: Array, hidden: Array, code: Array
    ) -> SearchState:
        """`taken` marks the strategy that had the turn, and `ends` says whether it gave up."""
        return SearchState(
            state.given + taken * outlook.lengths,
            state.are_live & ~(taken & ends),
            self._library.where(taken[..., None], code[..., None, :], state.reported),
            hidden,
            code,
            state.time + (taken * outlook.times).sum(-1)[..., None],
        )

    def linear(self, name: str, inputs: Array) -> Array:
        return inputs @ self.weights[f"{name}.weight"].T + self.weights[f"{name}.bias"]

    def mlp(self, name: str, inputs: Array) -> Array:
        return self.linear(f"{name}_out", self._at_least(self.linear(f"{name}_in", inputs), 0))

    def _scale(self, inferences: Array) -> Array:
        """A logarithmic scale, as ramps from knot to knot. Past those that were trained, nothing changes."""
        place = (self._library.log(inferences) - _FIRST_KNOT) / _KNOT_SPACING
        return self._at_most(self._at_least(place[..., None] - self._knots, 0), 1)

    def _array(self, numbers: object) -> Array:
        like = self.weights["tables.names"]
        return self._library.asarray(np.array(numbers, np.float32), device=like.device)
