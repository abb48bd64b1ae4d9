"""Random formulas over two sorts, and their small models by brute force, with no D2P code."""

from itertools import product

from hypothesis import strategies as st

from tests import formulas

DECLARATIONS = """tff(s, type, s: $tType). tff(t, type, t: $tType). tff(a, type, a: s). tff(b, type, b: s).
tff(f, type, f: t > s). tff(p, type, p: s > $o). tff(q, type, q: t > $o).
"""
SORTS = {"X": "s", "Y": "s", "U": "t", "V": "t"}

_of_s, _of_t = st.sampled_from([*"XYXYab", ("f", "U"), ("f", "V")]), st.sampled_from("UV")
_atoms = st.one_of(
    st.tuples(st.just("="), _of_s, _of_s),
    st.tuples(st.just("="), _of_t, _of_t),
    st.tuples(st.just("p"), _of_s),
    st.tuples(st.just("q"), _of_t),
)


@st.composite
def closed(draw):
    formula = draw(formulas.compound(_atoms, 3, quantifiers=True))
    for variable in draw(st.permutations(list(SORTS))):
        formula = (draw(st.sampled_from("!!?")), variable, formula)
    return formula


def problem_text(axioms, conjecture):
    text = formulas.problem_text(axioms, conjecture).replace("fof(", "tff(")
    for variable, sort in SORTS.items():
        text = text.replace(f"[{variable}]", f"[{variable}: {sort}]")
    return DECLARATIONS + text


def value(node, world):
    if isinstance(node, str):
        return world[node]
    head, *parts = node
    if head in ("!", "?"):
        cases = (value(parts[1], world | {parts[0]: element}) for element in world[SORTS[parts[0]]])
        return all(cases) if head == "!" else any(cases)
    values = tuple(value(part, world) for part in parts)
    if head in ("~", "="):
        return not values[0] if head == "~" else values[0] == values[1]
    return formulas.CONNECTIVES[head](*values) if head in formulas.CONNECTIVES else world[head][values[0]]


def is_countermodel(world, axioms, conjecture):
    return all(value(axiom, world) for axiom in axioms) and not value(conjecture, world)


def small_models():
    for s, t in product([range(1), range(2)], repeat=2):
        tables = [product(outputs, repeat=len(of)) for outputs, of in ((s, t), ((0, 1), s), ((0, 1), t))]
        for b, f, p, q in product(s, *tables):
            yield {"s": s, "t": t, "a": 0, "b": b, "f": f, "p": p, "q": q}


def as_world(found):
    """D2P's countermodel. What the problem does not mention is arbitrary."""
    world = {sort: range(found.sizes.get(sort, 1)) for sort in "st"}
    numbers = {symbol.name: number for number, symbol in enumerate(found.signature.symbols)}
    for name, sort in (("f", "t"), ("p", "s"), ("q", "t")):
        world[name] = [found.values.get((numbers.get(name), element), 0) for element in world[sort]]
    return world | {name: found.values.get((numbers.get(name),), 0) for name in "ab"}
