"""The foundations as choices in the product: planners, the trainer, the recurrent model and the lab."""

import json

import numpy as np
import pytest
import torch

import d2p
from d2p.budget import Budget
from d2p.cli.main import main
from d2p.data.generators import generate, write_generated
from d2p.data.locks import lock_problem
from d2p.data.sets import open_set
from d2p.engines.tableau.episodes import states_along
from d2p.lab.exact import exact_values
from d2p.lab.proof_mdp import enumerate_proofs
from d2p.measure import options
from d2p.measure.report import report_on
from d2p.model.networks import load_model
from d2p.model.world.distributions import CLASSES, GROUPS, Categorical
from d2p.model.world.dynamics import dream_step
from d2p.model.world.environment import read_problems
from d2p.paths import SHIPPED_MODEL
from d2p.search.mcts.selection import selection_rule
from d2p.search.mcts.tree import Leaf, TreeSearch
from d2p.search.options import SELECTIONS
from d2p.training.launch import new_run
from d2p.training.loop import Trainer
from d2p.training.presets import load_preset
from tests.helpers import ENDLESS, example, matrix_of, status_of
from tests.inline import InlineExecutor
from tests.runs import TINY, changed
from tests.test_explorer import app_at, drawn


def test_the_optimistic_planner_opens_locks_that_chance_would_not():
    for _, text in generate("lock", 6, 0):  # The last has 2²⁴ codes.
        assert status_of(text, 5_000, planner="optimistic") == "Theorem"
    lock = lock_problem([1, 0, 0, 1])
    assert status_of(lock, planner="optimistic", bonus="theory", horizon=6) == "Theorem"
    assert status_of(lock, 500, planner="optimistic", horizon=5) == "ResourceOut"


@pytest.mark.parametrize(
    "text",
    [
        ENDLESS,
        "fof(c, conjecture, p).",
        "fof(a, axiom, $true).",
        "cnf(a, axiom, p(X) | ~p(f(X,X))). cnf(c, negated_conjecture, ~p(a)).",
    ],
)
def test_the_optimistic_planner_keeps_to_its_limits_and_refutes_nothing(text):
    for limit in ({"inferences": 200}, {"time": 0.05}):
        result = d2p.prove(d2p.parse(text), planner="optimistic", **limit)
        assert result.status in ("GaveUp", "ResourceOut", "Timeout")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("prove FILE --bonus 1", "bonus is a setting of the planner optimistic, not auto"),
        ("prove FILE --planner optimistic --bonus nan", "bonus is a number from 0"),
        ("prove FILE --planner optimistic --selection uct", "mcts or dream"),
        ("eval FILE --planner mcts --exploration -1", "exploration is a number from 0"),
        ("lab lock --depth 99", "depth is a whole number from 3 to 30"),
        ("lab exact FILE --states 1000000", "states is a whole number"),
    ],
)
def test_a_bad_setting_is_refused_by_name(tmp_path, capsys, arguments, cause):
    (file := tmp_path / "lock.p").write_text(lock_problem([1]))
    assert main([str(file) if word == "FILE" else word for word in arguments.split()]) == 1
    assert cause in capsys.readouterr().err


class Arms:
    """Three endless corridors. The prior favours the first, and the last is the best."""

    def root(self):
        return Leaf(None, {0: 0.98, 1: 0.01, 2: 0.01}, 0.5)

    def step(self, moves):
        arms = [action if arm is None else arm for arm, action in moves]
        return [Leaf(arm, {0: 1.0}, (0.3, 0.1, 0.7)[arm]) for arm in arms]


def test_each_selection_rule_spreads_its_visits_in_its_own_way():
    def visits(rule, constant=None):
        search = TreeSearch(Arms(), 1, selection_rule(rule, constant, 60))
        search.run(Budget(), 60)
        return [child.visits for child in search.root.children]

    assert visits("etc", 5) == [5, 5, 50]
    assert visits("puct")[0] > 50
    for rule in ("uct", "ucb"):
        middling, worst, best = visits(rule, 0.5)
        assert 1 < worst < middling < best
        assert visits(rule, 0) == [1, 1, 58]


def test_every_selection_rule_proves_and_the_choice_reaches_the_search():
    results = [
        d2p.prove(example("sets/subset_transitive"), planner="mcts", selection=rule, inferences=3_000)
        for rule in SELECTIONS
    ]
    assert all(result.proof for result in results)
    assert len({result.inferences for result in results}) > 1


def test_a_locks_proof_mdp_has_the_values_known_in_advance(model):
    values = exact_values(model, matrix_of(lock_problem([1, 0, 1])))
    assert values.is_exact.all() and not values.proofs.unexplored.any()
    assert sorted(values.best[0][values.best[0] > 0]) == pytest.approx(0.99 ** np.arange(4, -1, -1))
    assert values.proofs.bounds(values.proofs.mdp.uniform_policy())[0][0] == pytest.approx(0.99**4 / 8)
    assert 0 < values.actors[0][0] < values.best[0][0]
    assert max(values.disagreements.values()) < 1e-9


def test_a_partly_enumerated_mdp_bounds_the_values_of_a_larger_one():
    matrix = matrix_of(example("sets/subset_transitive"))
    small, large = (enumerate_proofs(matrix, most) for most in (12, 400))
    (low, high), (inner_low, inner_high) = small.bounds(), large.bounds()
    assert len(small.states) <= 12 and small.unexplored.any()
    assert low[0] < inner_low[0] <= inner_high[0] <= high[0]


def test_each_way_to_dream_teaches_the_behaviour_something_else(tmp_path, problems, preset):
    choices = [{}, {"behaviour": "fitted_q"}, {"target": "td0"}, {"target": "monte_carlo"}]
    choices += [{"objective": name} for name in ("reinforce", "q", "td", "advantage")]
    learned = set()
    for number, choice in enumerate(choices):
        config = changed(load_preset(preset), "dream", horizon=12, **choice)
        run = new_run(tmp_path / str(number), config, problems, start_from=str(SHIPPED_MODEL))
        trainer = Trainer(run, InlineExecutor())
        trainer._start_dataset()
        for seed in range(2):
            assert ("dream_q" in trainer.learner.dream(np.random.default_rng(seed))) == (
                "behaviour" in choice
            )
        learned.add(
            torch.cat([w.flatten() for w in trainer.learner.model.world.behaviour.parameters()])
            .detach()
            .numpy()
            .tobytes()
        )
    assert len(learned) == len(choices)


def test_optimistic_queries_bring_checked_proofs_of_locks(tmp_path, preset, trained):
    write_generated("lock", 3, 0, tmp_path / "locks")
    config = changed(load_preset(preset, iterations=1), "replay", first_problems=0)
    config = changed(config, "queries", optimistic=3, priced=0, greedy=0, random=0, mcts=0, step_limit=16)
    (line,) = trained("run", config, str(tmp_path / "locks"), InlineExecutor()).metrics()
    assert (line["proved_optimistic"], line["proofs_optimistic"]) == (1, 3)


def test_a_categorical_draw_is_one_hot_follows_its_chances_and_passes_gradients():
    torch.manual_seed(0)
    parameters = torch.randn(1, GROUPS * CLASSES, requires_grad=True)
    spread = Categorical.of(parameters.expand(2_000, -1))
    drawn = spread.draw(noisy=True).unflatten(1, (GROUPS, CLASSES))
    assert set(drawn.unique().tolist()) == {0, 1} and (drawn.sum(2) == 1).all()
    assert (drawn.mean(0) - spread.log_chances[0].exp()).abs().max() < 0.05
    drawn[:, 0, 0].sum().backward()
    assert parameters.grad[0, 0] > 0
    mine, other = spread.rows([0]), Categorical.of(torch.randn(1, GROUPS * CLASSES))
    both = [torch.distributions.Categorical(logits=each.log_chances) for each in (mine, other)]
    torch.testing.assert_close(mine.divergence(other), torch.distributions.kl_divergence(*both).sum(1))


def test_the_recurrent_model_learns_remembers_and_serves_every_planner(preset, problems, trained):
    config = changed(
        load_preset(preset, iterations=3, train_steps=12, batch_problems=2), "model", kind="rssm"
    )
    run = trained("run", changed(config, "dream", every=5), executor=InlineExecutor())
    first, *_, last = run.metrics()
    assert last["loss_goal"] < 0.8 * first["loss_goal"] and "dream_actor" in last
    model, matrix = load_model(run.path), matrix_of(lock_problem([1, 0]))
    assert "dream_exact_3" in report_on(model, dict(list(open_set(problems).items())[:1]))
    assert status_of(lock_problem([1]), planner="mcts", model=run.path) == "Theorem"
    assert status_of(ENDLESS, 20, planner="dream", model=run.path) in ("GaveUp", "ResourceOut")

    encoded, actions = (
        read_problems(model, [matrix]),
        d2p.prove(matrix.form.problem, planner="unguided").actions,
    )
    real = states_along(matrix, actions)
    seen = encoded.observe([0] * len(real), real)
    dreamed = dream_step(encoded, [(seen[1], action) for action in real[1].legal]).states
    assert not seen[2].belief.hidden.any() and not dreamed[0].belief.evidence.numel()
    assert not torch.equal(dreamed[0].belief.hidden, dreamed[1].belief.hidden)
    corrected = model.world.dynamics.recurrent.correct(dreamed[:1], seen[2:3], False)[0][0]
    hidden = [dream_step(encoded, [(s, actions[2])]).states[0].belief.hidden for s in (corrected, seen[2])]
    assert not torch.equal(*hidden)


def test_the_comparison_has_a_row_for_each_option_and_goes_on_where_it_stopped(
    tmp_path, problems, capsys, monkeypatch
):
    monkeypatch.setattr("d2p.executor.open_executor", InlineExecutor)
    monkeypatch.setattr(options, "PLANNER_ARMS", options.PLANNER_ARMS[-5:])
    monkeypatch.setattr(options, "report_on", lambda *_: {})
    monkeypatch.setattr(options, "TRAINER_ARMS", options.TRAINER_ARMS[:4])
    (short := tmp_path / "short.toml").write_text(f"iterations = 1\n{TINY}")
    arguments = f"bench compare {problems} --train {problems} --preset {short} --problems 1 --seeds 1"
    arguments = [*arguments.split(), "--time", "0.01", "--json"]
    assert main(arguments) == 0
    tables = json.loads(capsys.readouterr().out)
    assert [len(tables[name]) for name in ("planners", "trainers")] == [5, 4]
    assert [row["kind"] for row in tables["world models"]] == ["vae", "rssm"]
    for name in ("_prove", "_learn"):
        monkeypatch.setattr(options.Contest, name, lambda *_: pytest.fail("measured again"))
    assert main(arguments) == 0
    assert json.loads(capsys.readouterr().out) == tables


def test_a_seed_fixes_an_experiment_and_its_curves_come_as_json(capsys):
    def printed(*more):
        assert main(["lab", "gradients", "--episodes", "100", "--runs", "4", *more]) == 0
        return json.loads(capsys.readouterr().out)

    whole = printed("--curves")
    assert whole["rows"] == printed("--json") != printed("--json", "--seed", "1")
    assert [len(plot["curves"]) for plot in whole["plots"]] == [6, 6]


def test_the_lab_page_draws_every_experiment_and_follows_its_sliders():
    app = app_at()
    drawn(app)
    drawn(app.switch_page("screens/lab.py"))
    before = app.get("plotly_chart")[0].proto.spec
    app.slider(key="bandits rounds").set_value(500)
    drawn(app)
    assert app.get("plotly_chart")[0].proto.spec != before
    assert app.code[0].value == "d2p lab bandits --rounds 500"
    for name, plots in {"values": 3, "lock": 2, "lock-proofs": 1, "gradients": 2, "exact": 1}.items():
        app.session_state["Experiment"] = name
        words = drawn(app)
        assert len(app.get("plotly_chart")) == plots
    assert "from a linear solve" in words
