"""A proof as it stood after each step, before later steps bound its variables."""

from d2p.calculus.kernel import Kernel
from d2p.calculus.matrix import Matrix
from d2p.calculus.proof import Proof
from d2p.prover import Result


def tableau_after(matrix: Matrix, result: Result, steps: int) -> Proof:
    """`matrix` is that of the result's clausal form."""
    assert result.proof is not None
    kernel = Kernel(matrix)
    kernel.go_to(result.actions[: sum(step.rule != "lemma" for step in result.proof.steps[:steps])])
    return Proof(matrix.form, kernel.tableau().steps[:steps])
