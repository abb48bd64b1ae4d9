"""The scheduler's world model learns from logged courses: how each turn ended, its report, and its time."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from d2p.model.scheduler.course import INFERENCES_PER_SECOND, Course, Lineup, family_of, turn_length
from d2p.model.scheduler.network import HIDDEN, Outlook, ReadLineup
from d2p.model.scheduler.weights import SchedulerWeights
from d2p.model.world.layers import Packing, take

_REPORT_WEIGHT, _DYNAMICS_WEIGHT, _REPRESENTATION_WEIGHT = 0.05, 0.002, 0.0005


class Turns(NamedTuple):
    """The turns of some courses, end to end. Each is read as a lineup of one strategy."""

    packing: Packing
    own_last: np.ndarray  # The row of the same strategy's last turn, or -1.
    reading: ReadLineup
    given: Tensor  # These three are [turns, 1].
    given_to_family: Tensor
    total: Tensor
    reports: Tensor
    are_verdicts: Tensor
    gave_up: Tensor
    times: Tensor  # 0 where it was not timed.


def turns_of(weights: SchedulerWeights, courses: Sequence[Course], noisy: bool) -> Turns:
    packing, own_last, counts = Packing([len(course.places) for course in courses]), [], []
    for start, course in zip(packing.starts.tolist(), courses, strict=True):
        families, last, total = (
            [family_of(strategy.name) for strategy in course.strategies],
            dict[int, int](),
            0.0,
        )
        to_family, given = dict.fromkeys(families, 0.0), course.given()
        for row, (place, own, length) in enumerate(
            zip(course.places, given, turn_length(given), strict=True), start
        ):
            own_last.append(last.get(place, -1))
            counts.append((own, to_family[families[place]], total))
            last[place], total = row, total + length
            to_family[families[place]] += length
    lineups, places = (
        weights.lineups(courses, noisy)[0],
        np.concatenate([course.places for course in courses]),
    )
    whole, rows = weights.network().read(lineups), (packing.owner[:, None], places[:, None])
    lineup = Lineup(None, *[part[rows] for part in lineups[1:]])
    decided = np.array([course.is_decided for course in courses])[packing.owner]
    seconds = np.concatenate([course.seconds or np.zeros(len(course.places)) for course in courses])
    return Turns(
        packing,
        np.array(own_last),
        ReadLineup(lineup, whole.vectors[rows], whole.promise[rows], whole.times[rows], None),
        *weights.tensor(np.array(counts, np.float32)).split(1, 1),
        reports=weights.tensor(np.concatenate([course.reports for course in courses])),
        are_verdicts=weights.tensor(decided & (packing.position == packing.lengths[packing.owner] - 1)),
        gave_up=weights.tensor(np.concatenate([course.gave_up for course in courses])),
        times=weights.tensor((INFERENCES_PER_SECOND * seconds).astype(np.float32)),
    )  # type: ignore[misc]


def outcome_losses(turns: Turns, outlook: Outlook) -> dict[str, Tensor]:
    """Means over the turns. The time's is a Gamma likelihood, whose best guess is the mean."""
    are_whole = (turns.times > 0) & ~turns.gave_up
    times, guesses = turns.times[are_whole], outlook.times[are_whole, 0]
    losses = {
        "verdict": binary_cross_entropy_with_logits(outlook.verdict_logits[:, 0], turns.are_verdicts.float()),
        "giving_up": binary_cross_entropy_with_logits(outlook.giving_up_logits[:, 0], turns.gave_up.float()),
    }
    ratios = (times / guesses).clamp(max=1e3)
    return losses | ({"time": (ratios - ratios.log() - 1).mean()} if len(times) else {})


def world_losses(
    weights: SchedulerWeights, courses: Sequence[Course], noisy: bool = True
) -> dict[str, Tensor]:
    courses = sorted(courses, key=lambda course: -len(course.places))
    network, recurrent, turns = weights.network(), weights.recurrent, turns_of(weights, courses, noisy)
    actions = network.actions(turns.reading, turns.given + turn_length(turns.given, torch.clamp_max))
    hidden, codes = _latents(weights, turns, actions[:, 0], noisy)

    def at(latents: Tensor, rows: np.ndarray) -> Tensor:
        return take(torch.cat([latents.new_zeros(1, HIDDEN), latents]), rows + 1)

    last = np.where(turns.packing.position > 0, np.arange(len(hidden)) - 1, -1)
    context = network.context(
        at(hidden, last), at(codes, last), turns.total[:, 0], at(codes, turns.own_last)[:, None]
    )
    outlook = network.outlook(turns.reading, turns.given, turns.given_to_family, context)
    prior, posterior = recurrent.expected(hidden), recurrent.inferred(hidden, turns.reports)
    errors = (network.mlp("world.decoder", torch.cat([hidden, codes], 1)) - turns.reports).square().sum(1)
    of_reports = {
        "report": _REPORT_WEIGHT * errors,
        "dynamics": _DYNAMICS_WEIGHT * posterior.detached().divergence(prior),
        "representation": _REPRESENTATION_WEIGHT * posterior.divergence(prior.detached()),
    }
    return outcome_losses(turns, outlook) | {
        n: (loss * ~turns.are_verdicts).mean() for n, loss in of_reports.items()
    }


def _latents(weights: SchedulerWeights, turns: Turns, actions: Tensor, noisy: bool) -> tuple[Tensor, Tensor]:
    """h and z's code after each turn. The longest course comes first, so those still going are a prefix."""
    recurrent, packing = weights.recurrent, turns.packing
    by_time, going = np.argsort(packing.position, kind="stable"), np.bincount(packing.position).tolist()
    hidden = codes = actions.new_zeros(going[0], HIDDEN)
    steps = []
    for taken, reports in zip(
        *[take(x, by_time).split(going) for x in (actions, turns.reports)], strict=True
    ):
        hidden = recurrent.advance(hidden[: len(taken)], codes[: len(taken)], taken)
        codes = recurrent.codes(recurrent.inferred(hidden, reports).draw(noisy))
        steps.append((hidden, codes))
    hidden, codes = (take(torch.cat(each), np.argsort(by_time)) for each in zip(*steps, strict=True))
    return hidden, codes
