"""Terms, formulas, TPTP in and out, and clausal form. Pure Python."""
