% A purchase with haggling, delivery that may be redone, and a refund.
:- use_module(library(inffra)).

frame(open, [{one_of([tea,rice,oil,salt],I), upto(3,N)}, rfq(A,B,order(I,N)), then(asked(A,B,I,N))]).
frame(quote, asked(A,B,I,N), [{upto(9,P)}, quote(B,A,offer(I,N,P)), then(quoted(A,B,I,N,P))]).
frame(fewer, quoted(A,B,I,_,_), [{upto(3,N)}, rfq(A,B,order(I,N)), then(asked(A,B,I,N))]).
frame(decline, quoted(A,B,_,_,_), [decline(A,B)]).
frame(buy, quoted(A,B,I,N,P), [accept(A,B,offer(I,N,P)), do(A,pay(B,P)), then(paid(A,B,I,N,P))]).
frame(good, paid(A,B,I,N,_), [do(B,ship(I,N,A)), thanks(A,B)]).
frame(redo, paid(A,B,I,N,P), [do(B,ship(I,N,A)), complain(A,B,I), then(paid(A,B,I,N,P))]).
frame(refund, paid(A,B,_,_,P), [do(B,pay(A,P))]).
