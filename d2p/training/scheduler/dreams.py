"""The scheduler's actor and critic learn in dreamed searches.

    reward = chance of a verdict in the turn,   discounted by (time before / time after) ^ IMPATIENCE

So a verdict in half the time is worth the same factor more, whether a search is short or long.
A dream never draws the verdict: it goes on as if there were none, discounted by the chance of that.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits
from torch.nn.utils.rnn import pad_sequence

from d2p.model.scheduler.course import Course
from d2p.model.scheduler.network import Outlook, SearchState
from d2p.model.scheduler.weights import SchedulerWeights
from d2p.model.world.distributions import Categorical
from d2p.rl.policy_gradient import actor_loss, step_weights
from d2p.rl.returns import lambda_returns

IMPATIENCE = 0.2
_SHARPNESS, _TRACE = 2.0, 0.9  # A real search takes the likeliest turn, so dreams stay near that.
_FORECAST_WEIGHT = 0.3
_RESTRAINT = 0.002  # On the correction's square, so that it does not chase the world model's errors.


class UnrolledSearches(NamedTuple):
    """Every tensor begins with [turns, dreams]."""

    states: SearchState
    outlooks: Outlook
    places: Tensor

    def of_turns(self, values: Tensor) -> Tensor:
        return values.gather(2, self.places[..., None])[..., 0]

    @property
    def chances(self) -> Tensor:
        """Of a verdict in each turn, if there was none before."""
        return self.of_turns(self.outlooks.verdict_logits.sigmoid() * self.states.are_live)

    def rewards_and_discounts(self) -> tuple[Tensor, Tensor]:
        growth, chances = self.of_turns(self.outlooks.times) / self.states.time[..., 0], self.chances
        return chances * (1 + growth / 2) ** -IMPATIENCE, (1 - chances) * (1 + growth) ** -IMPATIENCE


def dream(
    weights: SchedulerWeights, courses: Sequence[Course], turns: int, noisy: bool = True
) -> UnrolledSearches:
    """From the start of each course. Without noise, it takes what is likeliest at each turn."""
    network = weights.network()

    def choose(_: int, state: SearchState, outlook: Outlook) -> tuple[Tensor, Tensor]:
        logits = _SHARPNESS * network.logits(state, outlook)
        places = (logits - noisy * torch.empty_like(logits).exponential_().clamp(1e-20).log()).argmax(1)
        return places, outlook.giving_up_logits.sigmoid() > (torch.rand_like(logits) if noisy else 0.5)

    return _unrolled(
        weights, courses, turns, choose, lambda _, hidden: weights.recurrent.expected(hidden), noisy
    )


def _replayed(weights: SchedulerWeights, courses: Sequence[Course]) -> UnrolledSearches:
    """The states of real courses. Past its end, a course is padded."""
    places, gave_up, reports = (
        pad_sequence([weights.tensor(np.array(getattr(course, name))) for course in courses])
        for name in ("places", "gave_up", "reports")
    )
    return _unrolled(
        weights,
        courses,
        len(places),
        lambda turn, *_: (places[turn], gave_up[turn, :, None]),
        lambda turn, hidden: weights.recurrent.inferred(hidden, reports[turn]),
        noisy=True,
    )


@torch.no_grad()
def _unrolled(
    weights: SchedulerWeights,
    courses: Sequence[Course],
    turns: int,
    choose: Callable[
        [int, SearchState, Outlook], tuple[Tensor, Tensor]
    ],  # Who has a turn, and who would give up.
    believe: Callable[[int, Tensor], Categorical],
    noisy: bool,
) -> UnrolledSearches:
    network, recurrent, (lineups, are_there) = (
        weights.network(),
        weights.recurrent,
        weights.lineups(courses, noisy),
    )
    reading, steps = network.read(lineups), []
    state = network.first_state(reading, are_there)
    for turn in range(turns):
        places, ends = choose(turn, state, outlook := network.outlook_in(reading, state))
        steps.append((state, outlook, places))
        taken = places[:, None] == torch.arange(are_there.shape[1], device=places.device)
        hidden = recurrent.advance(state.hidden, state.code, outlook.actions[taken])
        state = network.after(
            state, outlook, taken, ends, hidden, recurrent.codes(believe(turn, hidden).draw(noisy))
        )
    states, outlooks, chosen = zip(*steps, strict=True)
    return UnrolledSearches(
        SearchState(*map(torch.stack, zip(*states, strict=True))),
        Outlook(*map(torch.stack, zip(*outlooks, strict=True))),
        torch.stack(chosen),
    )


def behaviour_losses(weights: SchedulerWeights, dreams: UnrolledSearches) -> tuple[dict[str, Tensor], float]:
    """And the mean return of a dream."""
    network, (states, outlooks, places) = weights.network(), dreams
    rewards, discounts = (each[:-1] for each in dreams.rewards_and_discounts())
    value_logits = network.judged(states, outlooks)[0]
    values = value_logits.detach().sigmoid() * states.are_live.any(2)
    values[-1] = 0  # A dream is longer than the searches that matter.
    returns = lambda_returns(rewards, discounts, values, 1.0)
    advantages = step_weights("advantage", rewards, discounts, values, values[:-1], _TRACE)
    merits = network.corrected_merits(outlooks)
    # The gradient passes through the bound, or a strategy that is held up by it could never rise.
    logits = network.fair(states, outlooks, merits.detach()) + (merits - merits.detach())
    policies = (_SHARPNESS * logits[:-1]).log_softmax(2)
    losses = {
        "actor": actor_loss(
            policies.flatten(0, 1), places[:-1].flatten(), advantages.flatten() / (advantages.std() + 1e-9), 0
        ),
        "restraint": _RESTRAINT * ((merits - outlooks.merits).square() * states.are_live).mean(),
        "critic": binary_cross_entropy_with_logits(value_logits[:-1], returns.clamp(0, 1)),
    }
    return losses, returns[0].mean().item()


def forecast_loss(weights: SchedulerWeights, courses: Sequence[Course]) -> Tensor:
    """How unlikely the forecasts find the ends of real courses.

    Dreams would make it too hopeful, since the actor seeks out the turns that the world model overrates.
    """
    network, real = weights.network(), _replayed(weights, courses)
    lengths = weights.tensor(np.array([len(course.places) for course in courses]))
    starts, last = real.states.given.sum(2), (lengths - 1)[None]
    last_turns = torch.stack([starts, starts + real.of_turns(real.outlooks.lengths)], 2).take_along_dim(
        last[..., None], 0
    )
    rates = network.judged(real.states, real.outlooks)[1]
    before, after = network.hazards(real.states, rates, last_turns).unbind(2)
    are_decided = weights.tensor(np.array([course.is_decided for course in courses]))
    losses = torch.where(are_decided, before - (-(before - after).expm1() + 1e-6).log(), after)
    return _FORECAST_WEIGHT * losses[torch.arange(len(starts), device=last.device)[:, None] <= last].mean()
