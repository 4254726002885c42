% The memory of an inffra agent: one fact a line, read as data.
memory_format(1).
owner(ann).
pattern(buy,opens-[order(A,B),do(A,pay),do(B,deliver)]).
counts(buy,[55,55,51]).
stored(buy,opens,[order(ann,bob),do(ann,pay),do(bob,deliver)],51).
q(state(bob,opens,[]),buy,1.941988461538458,51).
q(state(cy,opens,[]),buy,-2.376079999999996,4).
visits(state(bob,opens,[]),60).
visits(state(cy,opens,[]),60).
rewards(114.0,55).
random_state(334568963758136213168125159047016453806,194290289479364712180083596243593368443).
end_of_memory.
