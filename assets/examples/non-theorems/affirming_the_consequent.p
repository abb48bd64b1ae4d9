% Title: Affirming the consequent
% About: Rain wets the street, but a wet street does not show that it rained.
% Status: CounterSatisfiable

fof(rain_wets, axiom, rain => wet).
fof(it_is_wet, axiom, wet).
fof(it_rained, conjecture, rain).
