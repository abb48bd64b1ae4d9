"""An expression in textbook notation, with the brackets that leave no doubt."""

from collections.abc import Mapping

from d2p.logic.textbook.signs import CONNECTIVES, QUANTIFIERS, Expression, Level


class Writer:
    """Recurses. `places` has, for each expression, the slice of `pieces` that it takes."""

    def __init__(self, spelled: Mapping[str, str]) -> None:
        self._spelled = spelled  # The user's own arrows.
        self.pieces: list[str] = []
        self.places: dict[Expression, tuple[int, int]] = {}

    def write(self, own: Expression, is_bracketed: bool = False) -> list[str]:
        pieces, level = self.pieces, own.level
        pieces += ["("] * is_bracketed
        start = len(pieces)
        if level == Level.NAME:
            pieces.append(own.head)
            for place, part in enumerate(own.parts):
                pieces.append(", " if place else "(")
                self.write(part)
            pieces += [")"] * bool(own.parts)
        elif own.head in QUANTIFIERS:
            pieces.append(own.head)
            self.write(own.parts[0])
            pieces.append(" ")
            self.write(own.parts[1], own.parts[1].level not in (Level.NOT, Level.NAME))
        elif level == Level.POSTFIX:
            self.write(own.parts[0], own.parts[0].level != Level.NAME)
            pieces.append(own.head)
        elif len(own.parts) == 1:
            pieces.append(own.head)
            self.write(own.parts[0], own.parts[0].level < Level.POSTFIX and own.parts[0].level != Level.NOT)
        else:
            sign = self._spelled.get(own.head, own.head)
            for place, part in enumerate(own.parts):
                pieces += [sign if level == Level.POWER else f" {sign} "] * bool(place)
                self.write(part, _needs_brackets(part, own) or (part is not own.parts[-1] and _is_open(part)))
        self.places[own] = start, len(pieces)
        pieces += [")"] * is_bracketed
        return pieces


def _is_open(own: Expression) -> bool:
    """Whether some books would let a quantifier in it reach further."""
    while own.head == "¬" or own.head in CONNECTIVES:
        own = own.parts[-1]
    return own.head in QUANTIFIERS


def _needs_brackets(part: Expression, whole: Expression) -> bool:
    """Beyond ¬, only → over ∧ and ∨, and + over products, are ranks that every book agrees on."""
    if whole.level in (Level.IFF, Level.IMPLIES):
        return part.level <= Level.IMPLIES
    if whole.level in (Level.OR, Level.AND):
        return part.level <= Level.AND
    if whole.level == Level.SUM and not (whole.head in "+-" and part.head in "*·×/"):
        return part.level <= Level.MINUS
    return part.level <= whole.level or (whole.level == Level.PRODUCT and part.level == Level.MINUS)
