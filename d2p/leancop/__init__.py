"""leanCoP in Prolog, driven through pyswip in a process of its own."""
