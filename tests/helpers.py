import subprocess
import sys
from pathlib import Path

import d2p
from d2p.budget import Budget
from d2p.data.examples import examples
from d2p.engines.interface import Refuted
from d2p.engines.tableau.matrix import Matrix
from d2p.logic.clauses import clausal_form
from d2p.model.networks import load_model
from d2p.search.planners import make_planner

INPUT_CASES = Path(__file__).parent / "input-cases"
D2P = [sys.executable, "-m", "d2p"]


def run_d2p(*arguments, stdin=None, **options):
    command = [*D2P, *map(str, arguments)]
    return subprocess.run(command, input=stdin, capture_output=True, text=True, timeout=300, **options)


def text_of(problem):
    return "\n".join(map(repr, problem.statements))


def example(name):
    return d2p.load(examples()[name].file)


def matrix_of(problem, translation="standard"):
    return Matrix(clausal_form(d2p.parse(problem) if isinstance(problem, str) else problem, translation))


def unguided_actions(matrix, inferences=None):
    outcome = make_planner("unguided").search(matrix, Budget(inferences=inferences))
    return outcome.actions if isinstance(outcome, Refuted) else None


def credulous_model():
    """It cannot tell symbols apart, and so takes any two literals of one shape for the same."""
    model = load_model()
    model.world.dynamics.comparer.identity.weight.zero_()
    return model


def status_of(text, inferences=200_000, **options):
    return d2p.prove(d2p.parse(text), inferences=inferences, **options).status


# Has no proof, no finite search and no finite model.
ENDLESS = """fof(a, axiom, ![X]: ((p(f(X)) | p(g(X))) => p(X))). fof(c, conjecture, p(a)).
fof(infinity, axiom, ![X,Y,Z]: (below(X,f(X)) & ~below(X,X) & ((below(X,Y) & below(Y,Z)) => below(X,Z))))."""
# An endless strict order. Its tableaux soon take thousands of steps to unify two literals.
GROWING = "fof(order, axiom, ![X]: ?[Y]: ![Z]: (~less(X,X) & less(X,Y) & (less(Y,Z) => less(X,Z))))."

_HOSTILE = r"'</script><img src=x>'('**a** $b$ \\input{c} &amp;')"
MARKUP = f"fof('<b>n</b>', conjecture, {_HOSTILE} => {_HOSTILE})."
# Each level needs the one below twice, and never as a sibling: without reuse, each doubles the proof.
DIAMONDS = "fof(base, axiom, p0). fof(c, conjecture, p20)." + "".join(
    f"fof(a{n}, axiom, (p{n} => l{n}) & (p{n} => r{n}) & ((l{n} & r{n}) => p{n + 1}))." for n in range(20)
)


def pigeons(holes):
    some = [" | ".join(f"in(p{p},h{h})" for h in range(holes)) for p in range(holes + 1)]
    apart = [
        f"~in(p{p},h{h}) | ~in(p{q},h{h})" for h in range(holes) for p in range(holes + 1) for q in range(p)
    ]
    return "".join(f"cnf(c{n}, axiom, {clause})." for n, clause in enumerate(some + apart))
