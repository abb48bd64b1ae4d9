fof(base, axiom, p0).
fof(a0, axiom, (p0 => l0) & (p0 => r0) & ((l0 & r0) => p1)).
fof(a1, axiom, (p1 => l1) & (p1 => r1) & ((l1 & r1) => p2)).
fof(a2, axiom, (p2 => l2) & (p2 => r2) & ((l2 & r2) => p3)).
fof(a3, axiom, (p3 => l3) & (p3 => r3) & ((l3 & r3) => p4)).
fof(a4, axiom, (p4 => l4) & (p4 => r4) & ((l4 & r4) => p5)).
fof(a5, axiom, (p5 => l5) & (p5 => r5) & ((l5 & r5) => p6)).
fof(goal, conjecture, p6).
