"""A watched search is the search that `prove` makes, can be looked at from any thread, and can go on."""

import json
import threading
from itertools import count

import numpy as np
import pytest

import d2p
from d2p.budget import Budget
from d2p.engines.interface import Engine, GaveUp, Setup, Strategy, Trace
from d2p.errors import InputError, OutOfTime
from d2p.search import registry
from d2p.search.planners import Planner, make_planner
from d2p.search.registry import PLANNERS, PlannerEntry
from d2p.search.schedule import Schedule
from d2p.views.aftermath import aftermath_of
from d2p.views.clause_map import map_clauses
from d2p.views.search_scene import Cursor, search_scene
from d2p.views.timeline import Lane
from d2p.views.trace_rows import TraceRows
from d2p.views.uploads import save_upload
from d2p.views.watched_search import WatchedSearch
from scripts.driving import ENDLESS_PROBLEM
from tests.helpers import ENDLESS, example, pigeons
from tests.pages import app_at, click, drawn, on_page, shown_by

GROUP = example("groups/exponent_two")


def many_axioms(number):
    return ENDLESS + "".join(
        f"fof(n{n}, axiom, ![X]: (q{n}(X) => {f'q{n - 1}' if n else 'p'}(g(X))))." for n in range(number)
    )


def watch(problem, planner="auto", inferences=10**6):
    search = WatchedSearch(d2p.parse(problem) if isinstance(problem, str) else problem, make_planner(planner))
    search.run(Budget(inferences=inferences))
    return search


class Counting(Engine):
    """It knows only the five columns that every trace has."""

    def __init__(self, matrix, most=np.inf):
        self.matrix, self.most = matrix, most

    def step(self, budget, inferences):
        budget.inferences += min(inferences, 500)
        return GaveUp("it is tired") if self.inferences_spent >= self.most else None

    def counters(self):
        return {"sheep": self.inferences_spent}

    def trace(self):
        rows = np.arange(self.inferences_spent, dtype=np.int32)
        return Trace(self.matrix, rows, rows % 2 - 1, (rows % 7).astype(np.float32), rows % 1000 == 3)


class Forecasting(Schedule):
    def forecast(self, inferences):
        return min(1, inferences / 200_000)


def counting(matrix, setup, budget):
    def pair(most):
        return [Strategy(name, lambda _: Counting(matrix, most)) for name in "ab"]

    members = [Strategy("tired", lambda _: Schedule(pair(3_000))), Strategy("on", lambda _: Counting(matrix))]
    return [Strategy("all", lambda _: Forecasting(members))]


@pytest.mark.parametrize(
    ("problem", "planner"),
    [
        (ENDLESS, "auto"),
        (many_axioms(300), "auto"),
        (pigeons(6), "unguided"),
        (ENDLESS_PROBLEM, "saturation"),
        (ENDLESS, "paths"),
    ],
    ids=["auto", "selections", "tableaux", "saturation", "instantiation"],
)
def test_watching_leaves_the_search_as_it_is(problem, planner):
    problem, limit = d2p.parse(problem), 600_000
    search, plain = (
        WatchedSearch(problem, make_planner(planner)),
        d2p.prove(problem, planner=planner, inferences=limit),
    )
    (thread := threading.Thread(target=search.run, args=(Budget(inferences=limit),))).start()
    while thread.is_alive():
        for name in timeline.lanes if (timeline := search.timeline()) else ():
            search_scene(search, Cursor(name))
        thread.join(0.01)
    watched = search.result
    assert (watched.status, watched.inferences, watched.strategy) == (
        plain.status,
        plain.inferences,
        plain.strategy,
    )
    assert watched.counters == plain.counters != {}


@pytest.mark.parametrize(
    "problem", [ENDLESS, many_axioms(300), many_axioms(3_000)], ids=["whole", "selected", "preselected"]
)
def test_the_slices_tile_the_search_and_each_lane_has_its_own_trace(problem):
    timeline = (search := watch(problem)).timeline()
    spans = sorted(
        span for lane in timeline.lanes.values() for span in zip(lane.starts, lane.ends, strict=True)
    )
    assert [start for start, _ in spans] + [timeline.inferences] == [0] + [end for _, end in spans]
    assert len(timeline.lanes) > 8 and timeline.last.endswith(search.result.strategy[-1])
    for name, lane in timeline.lanes.items():
        trace = search.trace(name)
        assert lane.counters and (not len(trace.selected) or trace.moments[-1] <= lane.inferences)


def test_a_lane_turns_moments_into_its_own_inferences_and_back_and_sums_many_slices():
    lane = Lane(np.array([10, 50]), np.array([20, 70]), {}, None)
    assert lane.spent_by(np.array([0, 15, 30, 60, 99])).tolist() == [0, 5, 10, 20, 30]
    assert [lane.moment_of(spent) for spent in (1, 10, 11, 30)] == [11, 20, 51, 70]
    starts = np.arange(0, 400_000, 4)
    assert Lane(starts, starts + 1, {}, None).spans(400_000, 2) == [
        (0, 200_000, 0.25),
        (200_000, 400_000, 0.25),
    ]


def test_a_new_engine_is_shown_with_its_forecast_and_summarised():
    search = WatchedSearch(d2p.parse(ENDLESS), Planner("counting", counting, Setup()))
    search.run(Budget(inferences=150_000))
    scene = search_scene(search, Cursor(row=70_003))
    assert [lane["name"] for lane in scene["lanes"]] == ["tired / a", "tired / b", "on"]
    forecasts = [(moment, chance) for moment, _, chance in scene["readings"] if chance is not None]
    assert forecasts and all(chance == (150_000 - moment) / 200_000 for moment, chance in forecasts)
    derivation = scene["derivation"]
    assert derivation["count"] > 100_000 and len(json.dumps(scene)) < 30_000
    assert derivation["account"]["own"]["in_result"] and derivation["account"]["own"]["sources"]
    assert derivation["bands"][0] == (0, 6)
    endings = [(one.strategy, one.ending) for one in aftermath_of(search).standings]
    assert endings == [("on", ""), ("tired / a", "it is tired"), ("tired / b", "it is tired")]


def test_the_derivation_grows_with_the_moment_and_a_row_knows_its_moment():
    search, name = watch(ENDLESS), "saturation / complete"
    lane = search.timeline().lanes[name]
    before = search_scene(search, Cursor(name, moment=int(lane.starts[0])))["derivation"]
    assert before["row"] == before["first"] - 1 and before["account"] is None
    scenes = [search_scene(search, Cursor(name, moment=int(end))) for end in lane.ends]
    rows = [scene["derivation"]["row"] for scene in scenes]
    assert rows == sorted(rows) and len(set(rows)) > 2 and rows[-1] == len(search.trace(name).selected) - 1
    assert lane.starts[0] < search_scene(search, Cursor(name, rows[0]))["moment"] <= lane.ends[0]


def test_a_scene_opens_on_the_strategy_that_proved_and_can_keep_to_the_proof():
    search = watch(GROUP)
    scene = search_scene(search, Cursor("gone", row=10**9))
    assert (
        scene["strategy"] == " / ".join(search.result.strategy)
        and scene["derivation"]["account"]["own"]["in_result"]
    )
    only = search_scene(search, Cursor(only_needed=True))["derivation"]
    assert (
        only["rows"] and all(row["in_result"] for row in only["rows"]) and len(only["needed"]) < only["count"]
    )


def test_a_failure_tells_sizes_ruled_out_and_lemmas_that_hold():
    search = watch(ENDLESS_PROBLEM, inferences=2_000_000)
    assert search.result.status == "ResourceOut"
    reached = aftermath_of(search, tptp=True)
    assert "ruled out" in reached.established[0] and sum(
        one.share for one in reached.standings
    ) == pytest.approx(1)
    lemmas = [lemma.text for lemma in reached.lemmas if not lemma.assumes_goal]
    assert "inverse(inverse(X1)) = X1" in lemmas and len(set(lemmas)) == len(lemmas)
    for text in lemmas:
        assert d2p.prove(
            d2p.parse(ENDLESS_PROBLEM.replace("![X,Y]: times(X,Y) = times(Y,X)", f"![X1,X2,X3]: ({text})")),
            inferences=10**6,
        ).proved


def test_a_lemma_that_rests_on_the_negated_conjecture_says_so():
    text = "cnf(a, axiom, ~p(X) | p(f(X))). cnf(b, axiom, p(c)). cnf(d, axiom, ~q(X) | q(g(X)))."
    text += "cnf(e, axiom, ~p(X) | ~q(X)). cnf(h, negated_conjecture, q(d))."
    lemmas = aftermath_of(watch(text + ENDLESS.splitlines()[1], "saturation", 300)).lemmas
    assert {lemma.assumes_goal for lemma in lemmas if "(d)" in lemma.text} == {True}
    assert {lemma.assumes_goal for lemma in lemmas if "(d)" not in lemma.text} == {False}


@pytest.mark.parametrize("planner", ["unguided", "paths", "saturation"])
def test_going_on_repeats_nothing(planner):
    whole = d2p.prove(example("groups/right_inverse"), planner=planner, inferences=10**6)
    search = watch(example("groups/right_inverse"), planner, whole.inferences // 2)
    assert search.result.status == "ResourceOut" and search.can_go_on
    result = search.run(Budget(inferences=10**6))
    assert result.proved and not search.can_go_on
    assert result.inferences == whole.inferences == search.timeline().inferences


class StopsAt(Budget):
    def __init__(self, check):
        super().__init__()
        self.checks, self.check = count(), check

    def check_time(self):
        if next(self.checks) >= self.check:
            raise OutOfTime("the time ran out")


@pytest.mark.parametrize(
    ("problem", "planner", "status"),
    [
        (example("groups/right_inverse"), "saturation", "Theorem"),
        (d2p.parse(pigeons(2)), "saturation", "Unsatisfiable"),
        (d2p.parse(pigeons(2)), "paths", "Unsatisfiable"),
        (example("puzzles/socrates"), "auto", "Theorem"),
        (example("puzzles/socrates"), "mcts", "Theorem"),
        (example("non-theorems/quantifier_swap"), "countermodels", "CounterSatisfiable"),
    ],
    ids=["saturation", "splitting", "instantiation", "auto", "mcts", "models"],
)
def test_a_search_goes_on_to_its_verdict_wherever_the_time_ran_out(problem, planner, status):
    planner = make_planner(planner)
    WatchedSearch(problem, planner).run(whole := StopsAt(np.inf))
    checks = next(whole.checks)
    for check in range(0, checks, 1 + checks // 100):
        search = WatchedSearch(problem, planner)
        if search.run(StopsAt(check)).status == "Timeout":
            assert search.can_go_on
            search.run(Budget(inferences=10**5))
        assert search.result.status == status, check


def test_a_search_that_gave_up_cannot_go_on_and_one_on_several_workers_is_not_watched():
    search = watch("fof(c, conjecture, p | ~p).", "countermodels")
    assert search.result.status == "GaveUp" and not search.can_go_on
    with pytest.raises(InputError, match="one worker"):
        WatchedSearch(GROUP, make_planner(workers=2))


@pytest.mark.parametrize("planner", ["priced", "paths", "saturation"])
def test_a_map_has_each_distinct_clause_once_and_the_proofs_last(model, planner):
    search = watch(example("groups/right_identity"), planner)
    trace = search.trace(search.timeline().last)
    shown, rows = map_clauses(model, trace), TraceRows(trace)
    needed = {one.literals for one in trace.commentary.choices(rows.needed)} - {()}
    assert len(set(shown.clauses)) == len(shown.clauses) == len(shown.vectors) > len(needed)
    assert set(shown.clauses[-len(needed) :]) == needed and shown.in_result.sum() == len(needed)
    assert len(np.unique(shown.vectors, axis=0)) > len(shown.clauses) / 2


def uploaded(text):
    return f"upload:{save_upload({'mine.p': text.encode()}).name}"


def test_the_page_of_a_failure_tells_what_was_reached_and_goes_on():
    app = app_at(set=uploaded(ENDLESS_PROBLEM))
    app.session_state["seconds"], app.session_state["inferences"] = 100, 2_000_000
    assert "are ruled out" in drawn(app)
    assert [table["label"] for table in shown_by(app, "table")] == ["Strategies", "Lemmas"]
    search = app.session_state["place"].notes["job"].so_far
    click(app, "Go on for 4,000,000 inferences")
    assert app.session_state["place"].notes["job"].so_far is search and search.result.inferences > 2_000_000


def test_prolog_has_no_trace_and_starts_again_for_longer():
    app = app_at(set=uploaded(ENDLESS), view="Search")
    app.session_state["Engine"], app.session_state["seconds"], app.session_state["inferences"] = (
        "prolog",
        100,
        50,
    )
    drawn(app)
    assert shown_by(app, "search")[0]["absence"] == "This strategy keeps no trace."
    assert "100 inferences in" in click(app, "Start again for 100 inferences")


def test_leancops_search_is_shown_on_the_built_in_engine():
    app = app_at(problem="sets/cantor", view="Search")
    app.session_state["planner"], app.session_state["settings"], app.session_state["seconds"] = (
        "leancop",
        "",
        100,
    )
    drawn(app)
    (scene,), real = (
        shown_by(app, "search"),
        d2p.prove(example("sets/cantor"), planner="leancop", settings=""),
    )
    assert (scene["strategy"], scene["derivation"]["count"]) == ("leancop", real.inferences)
    assert len(scene["derivation"]["needed"]) == real.proof.size


def test_the_pages_show_a_new_planner_with_its_forecast(monkeypatch):
    monkeypatch.setattr(registry, "counting", counting, raising=False)
    monkeypatch.setitem(PLANNERS, "sheep", PlannerEntry("counts", "search.registry:counting"))
    app = app_at(view="Search")
    app.session_state["planner"], app.session_state["inferences"] = "sheep", 50_000
    app.session_state["seconds"] = 100
    drawn(app)
    (scene,) = shown_by(app, "search")
    assert scene["strategy"] == "on" and scene["readings"][0][2] > 0 and scene["derivation"]["rows"]


def test_the_latent_space_colours_a_searchs_clauses_by_price_and_by_use():
    app = on_page("latent_space", problem="puzzles/lighthouse")
    app.session_state["Show"] = "clauses"
    drawn(app)
    (by_price,) = shown_by(app, "cloud")
    app.session_state["clause colour"] = "use in the proof"
    drawn(app)
    (by_use,) = shown_by(app, "cloud")
    assert len(set(by_price["values"])) > 1 and by_price["points"] == by_use["points"]
    assert [n for n, use in enumerate(by_use["values"]) if use == "in the proof"] == by_price["near"] != []
