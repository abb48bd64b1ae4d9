"""The scheduler of `auto`: its world model, its dreams, its actor at work, and its rivals."""

import copy
import json
from collections import Counter
from types import SimpleNamespace

import numpy as np
import pytest
import torch

import d2p
from d2p.budget import Budget
from d2p.engines.interface import GaveUp
from d2p.errors import InputError
from d2p.measure.rival_schedulers import fitted, without_correction
from d2p.measure.schedulers import Lap, calibration
from d2p.model.features import FEATURES
from d2p.model.scheduler.actor import Actor
from d2p.model.scheduler.course import INFERENCES_PER_SECOND, Lineup, UsualShare, family_of, turn_length
from d2p.model.scheduler.network import SchedulerNetwork, scheduler_shapes
from d2p.model.scheduler.weights import SchedulerWeights
from d2p.paths import ROOT
from d2p.search.planners import make_planner
from d2p.training.optimiser import Optimiser
from d2p.training.scheduler.course_log import CourseLog, read_courses, within
from d2p.training.scheduler.dreams import behaviour_losses, dream, forecast_loss
from d2p.training.scheduler.losses import world_losses
from d2p.views.dreamed_course import dreamed_course
from tests.helpers import GROWING, example, matrix_of, pigeons, run_d2p
from tests.pages import drawn, on_page
from tests.runs import brief

STRATEGIES = [UsualShare("quick", 1, 0), UsualShare("slow / one", 1, 0), UsualShare("slow / other", 2, 0)]
KINDS = np.eye(FEATURES, dtype=np.float32)[0] + 2 * np.eye(FEATURES, dtype=np.float32)[1:4]


def played(actor, decides=lambda place, turn: False, turns=20, count=lambda place: 1):
    """A course among strategies that do no work. `turn` counts a strategy's own."""
    had = Counter()
    for _ in range(turns):
        place, _ = actor.next_turn()
        had[place] += 1
        if decides(place, had[place]):
            return actor.course(is_decided=True)._replace(seconds=[])
        actor.note(SimpleNamespace(outcome=None, counters=lambda p=place: {"rounds": count(p)}), 0)
    return actor.course()._replace(seconds=[])


def logged(worlds, count=300):
    """`worlds` draws a problem's features, and how `played` is to go on it."""
    network, rng = SchedulerWeights().numpy_network(), np.random.default_rng(0)
    drawn = (worlds(rng) for _ in range(count))
    return [played(Actor(network, features, STRATEGIES, rng), **how) for features, how in drawn]


def by_kind(rng):
    """The first kind yields to the first strategy, the second to the second, and the third to none."""
    kind = int(rng.integers(3))
    return KINDS[kind], {"decides": lambda place, _: place == kind < 2 and rng.random() < 0.4}


def learned(courses, updates):
    torch.manual_seed(0)
    weights, rng = SchedulerWeights(), np.random.default_rng(0)
    optimiser = Optimiser(dict(weights.named_parameters()), 0.01, 0)
    for _ in range(updates):
        sum(
            world_losses(weights, [courses[n] for n in rng.integers(len(courses), size=64)]).values()
        ).backward()
        optimiser.step()
    return weights


def after_dreams(weights, courses, updates, horizon=40):
    weights = copy.deepcopy(weights)
    optimiser = Optimiser(dict(weights.behaviour.named_parameters()), 0.01, 0)
    for _ in range(updates):
        losses, _ = behaviour_losses(weights, dream(weights, courses[:48], horizon))
        sum(losses.values(), forecast_loss(weights, courses[:96])).backward()
        optimiser.step()
    return weights


@pytest.fixture(scope="module")
def courses():
    return logged(by_kind)


@pytest.fixture(scope="module")
def weights(courses):
    return learned(courses, 100)


def test_the_checkpoints_shapes_are_the_modules():
    assert {name: w.shape for name, w in SchedulerWeights().state_dict().items()} == scheduler_shapes()


def test_every_strategy_and_family_of_auto_has_a_row_of_its_own():
    engine = make_planner().start(matrix_of(pigeons(9)), budget := Budget())
    engine.run(budget, 5_000)
    strategies = [
        *engine.scheduler.course().strategies,
        *[UsualShare(f"{2**n} axioms", 1, 0) for n in range(5, 14)],
    ]
    families = {family_of(strategy.name) for strategy in strategies}
    assert len(np.unique(Lineup.of(KINDS[0], strategies).rows)) == len(strategies) + len(families) > 25


def test_untrained_it_goes_by_the_usual_weights():
    course = played(Actor(SchedulerWeights().numpy_network(), KINDS[0], STRATEGIES), turns=150)
    given = [course.given()[np.equal(course.places, place)].max() for place in range(3)]
    assert np.divide(given, sum(given)) == pytest.approx([0.25, 0.25, 0.5], abs=0.03)


def test_it_learns_who_decides_each_kind_of_problem_and_starves_no_strategy(weights):
    for kind in (0, 1):
        places = played(Actor(weights.numpy_network(), KINDS[kind], STRATEGIES), turns=200).places
        assert places[:4] == [kind] * 4
        assert min(Counter(places[100:])[place] for place in range(3)) >= 3


def test_it_learns_from_what_a_strategy_reports():
    def by_report(rng):
        winner = int(rng.integers(1, 3))
        return KINDS[0], {
            "decides": lambda p, turn: p == winner and turn > 2,
            "count": lambda _: 10 ** (8 * winner - 8),
        }

    network = learned(logged(by_report), 200).numpy_network()
    for winner in (1, 2):
        how = {
            "decides": lambda p, turn, w=winner: p == w and turn > 2,
            "count": lambda _, w=winner: 10 ** (8 * w - 8),
        }
        course = played(Actor(network, KINDS[0], STRATEGIES), **how)
        assert course.is_decided and Counter(course.places)[3 - winner] <= 2


def with_slow_starts(course, places, seconds):
    given = course.given()
    starts = seconds * np.isin(course.places, places) * (given == 0)
    return course._replace(seconds=(starts + turn_length(given) / INFERENCES_PER_SECOND).tolist())


def test_merit_looks_past_a_slow_start():
    network = SchedulerWeights().numpy_network()
    network.weights["tables.slopes"][Lineup.of(KINDS[0], STRATEGIES).rows[2, 0], 2, 0] = 3
    outlook = Actor(network, KINDS[0], STRATEGIES)._outlook
    gains = outlook.merits - np.log(1 / (1 + np.exp(-outlook.verdict_logits)) / outlook.times)
    assert (
        outlook.times[2] > 50 * outlook.times[0] and gains[0] == pytest.approx(0, abs=1e-4) and gains[2] > 0.4
    )


def test_dreams_teach_the_actor_to_ask_before_it_commits():
    """The first strategy seldom decides, but its report says which of two slow starters will."""

    def informative(rng):
        winner = int(rng.integers(1, 3))
        return KINDS[0], {
            "decides": lambda place, _: rng.random() < (0.9 * (place == winner) if place else 0.004),
            "count": lambda place: 10 ** (8 * winner - 8) if place == 0 else 1,
        }

    courses = [with_slow_starts(course, [1, 2], 0.03) for course in logged(informative, 1000)]
    dreamed = after_dreams(learned(courses, 300), courses, 80, horizon=12).numpy_network()
    uncorrected = SchedulerNetwork(without_correction(dreamed.weights))
    assert [
        Actor(network, KINDS[0], STRATEGIES).next_turn()[0] == 0 for network in (uncorrected, dreamed)
    ] == [False, True]


def test_the_forecast_tells_the_kinds_apart_and_grows_with_the_time_left(weights, courses):
    network = after_dreams(weights, courses, 80).numpy_network()
    hopeful, hopeless = (Actor(network, KINDS[kind], STRATEGIES) for kind in (0, 2))
    assert hopeless.forecast(1e6) < 0.2 and hopeful.forecast(1e6) > 0.8
    assert (
        0
        == hopeful.forecast(0)
        < hopeful.forecast(1e4)
        < hopeful.forecast(1e5)
        <= hopeful.forecast(np.inf)
        <= 1
    )


def test_the_numpy_actor_believes_what_the_torch_model_does(weights):
    actor = Actor(weights.numpy_network(), KINDS[0], STRATEGIES)
    report = played(actor, turns=3, count=lambda place: 50).reports[-1]
    action, recurrent = actor._outlook.actions[1], weights.recurrent
    hidden = recurrent.advance(
        *[torch.tensor(x)[None] for x in (actor._state.hidden, actor._state.code, action)]
    )
    code = recurrent.codes(recurrent.inferred(hidden, torch.tensor(report)[None]).draw(False))
    assert np.allclose(actor._believe(action, report), torch.cat([hidden, code]).detach(), atol=1e-5)


def test_it_learns_how_long_turns_take(courses):
    timed = [c._replace(seconds=[0.1 if place else 0.001 for place in c.places]) for c in courses]
    timed = [within(course, 20_000) for course in timed]
    times = (
        Actor(learned(timed, 200).numpy_network(), KINDS[0], STRATEGIES)._outlook.times
        / INFERENCES_PER_SECOND
    )
    assert times[0] < 0.003 and times[1:].min() > 0.03


def test_the_chooser_reads_the_problem_and_the_fixed_schedule_does_not(courses):
    chooser = SchedulerNetwork(fitted(courses, reads_the_problem=True))
    assert [Actor(chooser, KINDS[kind], STRATEGIES).next_turn()[0] for kind in (0, 1)] == [0, 1]
    fixed = SchedulerNetwork(fitted(courses, reads_the_problem=False))
    turns = [played(Actor(fixed, features, STRATEGIES), turns=5).places for features in KINDS]
    assert turns[0] == turns[1] == turns[2] and set(turns[0]) == {0, 1}


def test_a_turn_that_the_limit_might_have_cut_is_not_logged_even_if_it_won():
    course = played(
        Actor(SchedulerWeights().numpy_network(), KINDS[0], STRATEGIES[:1]), lambda _, turn: turn == 3
    )
    assert [(len(c.places), c.is_decided) for c in (within(course, 30_000), within(course, 40_000))] == [
        (2, False),
        (3, True),
    ]


def test_the_log_goes_back_to_the_last_save_and_names_a_damaged_file(tmp_path, courses):
    log = CourseLog(file := tmp_path / "courses.jsonl", 0, courses[:2])
    for iteration in (1, 2):
        log.add(courses[2 * iteration : 2 * iteration + 2], iteration)
    assert [course.places for course in CourseLog(file, 1).courses] == [
        course.places for course in courses[:4]
    ]
    assert len(read_courses(file)) == 4
    file.write_text('{"iteration": 1}\n')
    with pytest.raises(InputError, match=r"courses\.jsonl is damaged"):
        read_courses(file)


def test_a_search_takes_the_same_turns_however_it_is_sliced_or_watched():
    def turns(inferences):
        engine = make_planner().start(matrix_of(pigeons(9)), budget := Budget(inferences=400_000))
        while engine.outcome is None and budget.inferences_left > 0:
            engine.run(budget, inferences)
            assert 0 <= engine.forecast(1e6) <= 1
        return [turn.strategy for turn in engine.turns()]

    assert turns(400_000) == turns(7_000) and len(set(turns(400_000))) > 2


def test_a_tableau_whose_terms_grow_cannot_keep_the_turn_however_it_is_sliced():
    def turns(records, length):
        engine = make_planner("auto", records=records).start(
            matrix_of(GROWING), budget := Budget(60, 300_000)
        )
        while budget.inferences_left > 0:
            engine.run(budget, length)
        assert 50_000 < budget.uncounted < 10 * budget.inferences
        return [turn for turn in engine.turns()[:-1] if turn.strategy == "unguided"]

    assert turns(False, 10**6) == turns(True, 777)


def test_a_strategy_that_gave_up_has_no_further_turn(weights):
    actor = Actor(weights.numpy_network(), KINDS[0], STRATEGIES)
    assert actor.next_turn()[0] == 0
    actor.note(SimpleNamespace(outcome=GaveUp(""), counters=dict), 0)
    assert 0 not in played(actor, turns=100).places[1:]


def test_python_has_the_forecast():
    hard = example("groups/exponent_two")
    assert (
        0 < d2p.forecast(hard, 0.01) < d2p.forecast(hard, 10) < d2p.forecast(example("puzzles/socrates")) == 1
    )
    with pytest.raises(InputError, match="no scheduler"):
        d2p.forecast(hard, model=ROOT / "tests/formats/checkpoint-2")


def test_the_dreamed_course_begins_as_the_real_one_does():
    course = dreamed_course(matrix_of(pigeons(9)), make_planner(), Budget(inferences=300_000))
    assert course.turns_alike >= 1 and course.chances == sorted(course.chances)
    assert [span.start for span in course.real[1:]] == pytest.approx([span.end for span in course.real[:-1]])
    assert dreamed_course(matrix_of("fof(g, conjecture, p => p)."), make_planner(), Budget()) is None


@pytest.mark.parametrize(
    ("problem", "words"), [("groups/exponent_two", "decides it"), ("puzzles/socrates", "opening")]
)
def test_the_dreams_page_shows_the_course_of_a_search(problem, words):
    app = on_page("dreams", problem=problem)
    app.session_state["Dream of"] = "Whole search"
    assert words in drawn(app) and len(app.get("plotly_chart")) == (words != "opening")


def test_calibration_is_scored_against_the_base_rate():
    laps = [Lap(True, 1, 0, [0.9]), Lap(False, 1, 0, [0.3, 0.1])]
    first, second = calibration(laps)["forecast"]
    assert (first["Brier score"], first["of the base rate"], second["searches"]) == (0.05, 0.25, 1)


def test_the_benchmark_races_a_runs_scheduler_against_rivals_from_its_courses(trained, problems):
    run = trained("run", brief(iterations=2))
    done = run_d2p("bench", "schedulers", problems, "--problems", "3", "--model", run.path, "--json")
    rows = json.loads(done.stdout)["schedulers"]
    assert len(rows) == 4 and all(list(row.values())[1] == 3 for row in rows)
    assert "give a run" in run_d2p("bench", "schedulers", problems).stderr
