"""The signs of textbook notation: how each may be spelled, and how tightly it binds."""

from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple


class Level(IntEnum):
    IFF = 1
    IMPLIES = 2
    OR = 3
    AND = 4
    NOT = 5  # And a quantifier with no dot.
    RELATION = 6
    SUM = 7
    PRODUCT = 8
    MINUS = 9
    POWER = 10
    POSTFIX = 11
    NAME = 12


class Operator(NamedTuple):
    """A predicate or a function that is written as a sign. It means only what the axioms say."""

    level: Level
    word: str  # Its name in TPTP.
    spellings: str  # LaTeX's first.


OPERATORS = {
    "<": Operator(Level.RELATION, "less", r"< \lt"),
    "≤": Operator(Level.RELATION, "less_or_equal", r"\leq \le \leqslant <= =< ⩽ ≦"),
    ">": Operator(Level.RELATION, "greater", r"> \gt"),
    "≥": Operator(Level.RELATION, "greater_or_equal", r"\geq \ge \geqslant >= ⩾ ≧"),
    "∈": Operator(Level.RELATION, "member", r"\in in ∊"),
    "⊆": Operator(Level.RELATION, "subset_or_equal", r"\subseteq"),
    "⊂": Operator(Level.RELATION, "subset", r"\subset"),
    "⊊": Operator(Level.RELATION, "proper_subset", r"\subset_{\neq} \subsetneq"),
    "⊇": Operator(Level.RELATION, "superset_or_equal", r"\supseteq"),
    "≺": Operator(Level.RELATION, "precedes", r"\prec"),
    "⪯": Operator(Level.RELATION, "precedes_or_equal", r"\preceq ≼"),
    "⊑": Operator(Level.RELATION, "below_or_equal", r"\sqsubseteq"),
    "∼": Operator(Level.RELATION, "similar", r"\sim ~"),  # Before a formula it is ¬.
    "≈": Operator(Level.RELATION, "approximates", r"\approx"),
    "≅": Operator(Level.RELATION, "congruent", r"\cong"),
    "∣": Operator(Level.RELATION, "divides", r"\mid"),
    "∥": Operator(Level.RELATION, "parallel", r"\parallel"),
    "+": Operator(Level.SUM, "plus", "+"),
    "-": Operator(Level.SUM, "minus", "- − –"),
    "∪": Operator(Level.SUM, "union", r"\cup"),
    "∖": Operator(Level.SUM, "without", r"\setminus \smallsetminus \backslash"),
    "⊔": Operator(Level.SUM, "join", r"\sqcup"),
    "*": Operator(Level.PRODUCT, "times", r"\ast ∗"),
    "·": Operator(Level.PRODUCT, "dot", r"\cdot ⋅ ∙"),
    "×": Operator(Level.PRODUCT, "cross", r"\times"),
    "/": Operator(Level.PRODUCT, "over", r"/ \div ÷"),
    "∩": Operator(Level.PRODUCT, "intersection", r"\cap"),
    "∘": Operator(Level.PRODUCT, "after", r"\circ ◦ ○"),
    "⊓": Operator(Level.PRODUCT, "meet", r"\sqcap"),
    "⊗": Operator(Level.PRODUCT, "tensor", r"\otimes"),
    "⋆": Operator(Level.PRODUCT, "star", r"\star"),
    "^": Operator(Level.POWER, "power", r"\hat{}"),
    "⁻¹": Operator(Level.POSTFIX, "inverse", "{}^{-1} ^{-1} ^-1 ^(-1)"),
    "′": Operator(Level.POSTFIX, "prime", r"' ’ ^\prime ^{\prime}"),
    "ᶜ": Operator(Level.POSTFIX, "complement", "{}^c"),
}
DENIALS = {"≠": "=", "∉": "∈", "⊈": "⊆", "⊄": "⊂", "≮": "<", "≰": "≤", "≯": ">", "≱": "≥", "∤": "∣", "≁": "∼"}
DENIED = {relation: denial for denial, relation in DENIALS.items()}
CONNECTIVES = {
    "↔": Level.IFF,
    "→": Level.IMPLIES,
    "←": Level.IMPLIES,
    "∨": Level.OR,
    "⊕": Level.OR,
    "∧": Level.AND,
}
QUANTIFIERS = ("∀", "∃", "∃!")
LEVELS = (
    CONNECTIVES
    | dict.fromkeys(["¬", *QUANTIFIERS], Level.NOT)
    | dict.fromkeys(["=", *DENIALS], Level.RELATION)
    | {sign: operator.level for sign, operator in OPERATORS.items()}
)
_SPELLINGS = {sign: operator.spellings for sign, operator in OPERATORS.items()} | {
    "∀": r"\forall forall Forall FORALL",
    "∃": r"\exists exists Exists EXISTS",
    "∄": r"\nexists",
    "¬": r"\neg \lnot \not ! ￢ not NOT",
    "∧": r"\wedge \land \& & && /\ • ⋀ and AND",
    "∨": r"\vee \lor | || \/ ⋁ or OR",
    "⊕": r"\oplus \veebar <~> ⊻ xor XOR",
    "→": r"\rightarrow \to \Rightarrow \implies \longrightarrow \Longrightarrow \supset "
    "-> --> => ==> ⇒ ⟶ ⟹ ⊃ implies IMPLIES",
    "←": r"\leftarrow \gets \Leftarrow \impliedby <- <-- <== ⇐ ⟵ ⟸",
    "↔": r"\leftrightarrow \Leftrightarrow \iff \longleftrightarrow \Longleftrightarrow \equiv "
    "<-> <--> <=> <==> ⇔ ⟷ ⟺ ≡ iff IFF",
    "⊤": r"\top true True TRUE",
    "⊥": r"\bot \perp ⟂ false False FALSE",
    "=": "= ==",
    "≠": r"\neq \ne != /= ~= <> =/=",
    "∉": r"\notin",
    "⊈": r"\nsubseteq",
    "≮": r"\nless",
    "≰": r"\nleq",
    "≯": r"\ngtr",
    "≱": r"\ngeq",
    "∤": r"\nmid",
    "≁": r"\nsim",
    "⊢": r"\vdash \models \vDash \therefore |- |= ⊨ ⊧ ∴ ├",
    "?": "?-",
    ".": r": \colon",
    ",": ";",
    "{": r"\{",
    "}": r"\}",
}
SIGNS = {sign: sign for sign in [*LEVELS, *_SPELLINGS, *"()[]"]} | {
    spelling: sign for sign, spellings in _SPELLINGS.items() for spelling in spellings.split()
}
_GREEK = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho varsigma "
_GREEK += "sigma tau upsilon phi chi psi omega"
LATEX_NAMES = {
    **{f"\\{name}": chr(ord("α") + place) for place, name in enumerate(_GREEK.split())},
    **{f"\\{name.title()}": chr(ord("α") + place).upper() for place, name in enumerate(_GREEK.split())},
    r"\varepsilon": "ε",
    r"\varphi": "φ",
    r"\emptyset": "∅",
    r"\varnothing": "∅",
    r"\infty": "∞",
}


@dataclass(slots=True, eq=False)
class Expression:
    """A formula or a term: a name with its arguments, or a sign with its operands.

    A quantifier's parts are its variable, or a relation that begins with that, and then its body.
    """

    head: str
    parts: list[Expression] = field(default_factory=list)
    is_name: bool = False
    span: tuple[int, int] = (0, 0)  # Of its head, in the text.
    bracket: str = ""  # The one that opens just before it.

    @property
    def level(self) -> Level:
        if self.is_name or not self.parts:
            return Level.NAME
        return Level.MINUS if self.head == "-" and len(self.parts) == 1 else LEVELS[self.head]
