"""Random formulas, and their meaning worked out by brute force, with no D2P code."""

from itertools import product

from hypothesis import strategies as st

CONNECTIVES = {
    "&": lambda a, b: a and b,
    "|": lambda a, b: a or b,
    "=>": lambda a, b: not a or b,
    "<=": lambda a, b: a or not b,
    "<=>": lambda a, b: a == b,
    "<~>": lambda a, b: a != b,
    "~|": lambda a, b: not (a or b),
    "~&": lambda a, b: not (a and b),
}
VARIABLES = ("X", "Y")


def compound(atoms, leaves, quantifiers=False):
    def extend(parts):
        ways = [
            st.tuples(st.just("~"), parts),
            *[st.tuples(st.sampled_from(list(CONNECTIVES)), parts, parts)] * 2,
        ]
        if quantifiers:
            ways += [st.tuples(st.sampled_from("!?"), st.sampled_from(VARIABLES), parts)] * 2
        return st.one_of(ways)

    return st.recursive(atoms, extend, max_leaves=leaves)


simple_terms = st.sampled_from([*VARIABLES, *VARIABLES, "a"])
terms = st.one_of(simple_terms, simple_terms, st.tuples(st.just("f"), simple_terms))
propositional = compound(st.sampled_from([*"stuv", *"stuv", "$true", "$false"]), 12)
first_order_atoms = st.one_of(
    st.tuples(st.just("p"), terms),
    st.tuples(st.just("r"), terms, terms),
    st.tuples(st.just("="), terms, terms),
)
first_order = st.builds(
    lambda x, y, body: (x, "X", (y, "Y", body)),
    st.sampled_from("!?"),
    st.sampled_from("!?"),
    compound(first_order_atoms, 5, quantifiers=True),
)


def show(node):
    if isinstance(node, str):
        return node
    head, *parts = node
    if head == "~":
        return f"~({show(parts[0])})"
    if head in ("!", "?"):
        return f"{head}[{parts[0]}]: ({show(parts[1])})"
    if head == "=":
        return f"{show(parts[0])} = {show(parts[1])}"
    if head in CONNECTIVES:
        return f"({show(parts[0])}) {head} ({show(parts[1])})"
    return f"{head}({','.join(map(show, parts))})"


def problem_text(axioms, conjecture):
    lines = [f"fof(a{number}, axiom, {show(axiom)})." for number, axiom in enumerate(axioms)]
    return "\n".join([*lines, f"fof(c, conjecture, {show(conjecture)})."])


def value(node, world):
    if isinstance(node, str):
        return {"$true": True, "$false": False}.get(node, world.get(node))
    head, *parts = node
    if head in ("!", "?"):
        return (all if head == "!" else any)(value(parts[1], world | {parts[0]: d}) for d in world["domain"])
    values = tuple(value(part, world) for part in parts)
    if head == "~":
        return not values[0]
    if head == "=":
        return values[0] == values[1]
    return CONNECTIVES[head](*values) if head in CONNECTIVES else world[head][values]


def truth_table():
    return [dict(zip("stuv", row, strict=True)) for row in product((False, True), repeat=4)]


def small_models():
    """Every interpretation of a, f, p and r over one element, and over two."""
    for domain in (range(1), range(2)):

        def tables(arity, outputs, domain=domain):
            inputs = list(product(domain, repeat=arity))
            return [dict(zip(inputs, row, strict=True)) for row in product(outputs, repeat=len(inputs))]

        for a, f, p, r in product(
            domain, tables(1, domain), tables(1, (False, True)), tables(2, (False, True))
        ):
            yield {"domain": domain, "a": a, "f": f, "p": p, "r": r}


def is_countermodel(world, axioms, conjecture):
    return all(value(axiom, world) for axiom in axioms) and not value(conjecture, world)


# Clause sets with repeated variables and nested terms, where unification is hardest.
deep_terms = st.recursive(
    st.sampled_from(["X", "Y", "Z", "a", "b"]),
    lambda inner: st.one_of(st.tuples(st.just("f"), inner), st.tuples(st.just("g"), inner, inner)),
    max_leaves=3,
)
_atoms = st.one_of(
    st.tuples(st.just("p"), deep_terms),
    st.tuples(st.just("r"), deep_terms, deep_terms),
    st.sampled_from("st"),
)
_literals = st.builds(lambda sign, atom: sign + show(atom), st.sampled_from(["", "~"]), _atoms)
_clauses = st.tuples(
    st.sampled_from(["axiom", "axiom", "negated_conjecture"]), st.lists(_literals, min_size=1, max_size=3)
)
clause_sets = st.lists(_clauses, min_size=4, max_size=12).map(
    lambda clauses: "\n".join(
        f"cnf(c{n}, {role}, {' | '.join(lits)})." for n, (role, lits) in enumerate(clauses)
    )
)
