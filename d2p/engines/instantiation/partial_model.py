"""The partial model: those of the SAT solver's literals that matter to the selected instances.

An instance whose conclusion is true needs only one literal. Where no positive literal is true, the model
takes each condition that fails, so that matching works on all of them at once, and not one a round.
"""

import numpy as np

from d2p.engines.clause_set import Code
from d2p.engines.instantiation.term_bank import SOMETHING, TermBank, argument
from d2p.engines.records import NONE, Ints
from d2p.system.compiled import compiled, inlined


@inlined
def _is_true(code: Code, bank: TermBank, assignment: Ints, instance: int, place: int) -> bool:
    literal = code.literals[code.clauses[~bank.nodes[instance].head].first + place]
    return bool((assignment[bank.nodes[argument(bank, instance, place)].variable - 1] > 0) == literal.key & 1)


@inlined
def _take(code: Code, bank: TermBank, instance: int, place: int) -> None:
    atom = bank.nodes[argument(bank, instance, place)]
    literal = code.literals[code.clauses[~bank.nodes[instance].head].first + place]
    if atom.round != bank.counts[0].round:
        atom.round, atom.origin, atom.positive = bank.counts[0].round, literal.cell, literal.key & 1


@inlined
def _satisfy(code: Code, bank: TermBank, assignment: Ints, instance: int, only_if_forced: bool) -> None:
    chosen, options = NONE, 0
    for place in range(bank.nodes[instance].arity):
        if _is_true(code, bank, assignment, instance, place):
            if bank.nodes[argument(bank, instance, place)].round == bank.counts[0].round:
                return
            chosen, options = place, options + 1
    if options == 1 or not only_if_forced:
        _take(code, bank, instance, chosen)


@inlined
def _take_conditions(code: Code, bank: TermBank, assignment: Ints, instance: int) -> None:
    first = code.clauses[~bank.nodes[instance].head].first
    for place in range(bank.nodes[instance].arity):
        if code.literals[first + place].key & 1 and _is_true(code, bank, assignment, instance, place):
            return
    for place in range(bank.nodes[instance].arity):
        if _is_true(code, bank, assignment, instance, place):
            _take(code, bank, instance, place)


@compiled
def partial_model(code: Code, bank: TermBank, assignment: Ints) -> Ints:
    """Returns its atoms and all their subterms, arguments first."""
    nodes, counts = bank.nodes, bank.counts[0]
    counts.round += 1
    instances = bank.instances[: counts.instances]
    selected = instances[np.array([nodes[instance].is_selected != 0 for instance in instances])]
    for only_if_forced in (True, False):
        for instance in selected:
            _satisfy(code, bank, assignment, instance, only_if_forced)
    for instance in selected:
        _take_conditions(code, bank, assignment, instance)
    model, size, has_terms = np.empty(counts.nodes, np.int32), 0, False
    for number in range(counts.nodes - 1, 0, -1):
        node = nodes[number]
        if node.round == counts.round or (number == SOMETHING and not has_terms):
            has_terms |= not node.variable
            node.representative, node.members, node.neighbour = number, 1, NONE
            model[size], size = number, size + 1
            for place in range(node.arity):
                nodes[argument(bank, number, place)].round = counts.round
    return model[:size][::-1].copy()
