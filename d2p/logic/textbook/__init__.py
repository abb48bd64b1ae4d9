"""Formulas as textbooks write them, such as ∀x (P(x) → Q(x)), read by saying the same in TPTP.

tokens.py knows the spellings, grammar.py the precedences, and meaning.py what each name is. translating.py
gives the TPTP, and writing.py goes back to the user's notation.
"""
