import pytest
from gymnasium.utils.env_checker import check_env

import d2p
from tests.helpers import ENDLESS, example


@pytest.mark.parametrize("engine", ["kernel", "prolog"])
def test_the_environment_passes_gymnasiums_checks(engine):
    check_env(d2p.make_env(example("sets/subset_transitive"), engine), skip_render_check=True)


@pytest.mark.parametrize("engine", ["kernel", "prolog"])
def test_a_proof_pays_one_at_its_last_step_only(engine):
    problem = example("puzzles/lighthouse")
    env, actions = d2p.make_env(problem, engine), d2p.prove(problem).actions
    observation, _ = env.reset()
    for number, action in enumerate(actions, 1):
        assert observation["action_mask"][action]
        observation, reward, terminated, truncated, info = env.step(action)
        assert observation in env.observation_space
        assert (reward, terminated, truncated) == (number == len(actions), number == len(actions), False)
    assert info["proof"].status == "Theorem"
    assert env.step(actions[0])[1] == 0


def test_a_dead_end_terminates_and_the_step_limit_truncates():
    env = d2p.make_env(d2p.parse("fof(c, conjecture, p)."))
    assert env.step(env.reset()[0]["action_mask"].argmax())[1:4] == (0, True, False)
    env = d2p.make_env(d2p.parse(ENDLESS), step_limit=3)
    env.reset()
    assert [env.step(env.action_masks().argmax())[1:4] for _ in range(3)][1:] == [
        (0, False, False),
        (0, False, True),
    ]
