% What the buyer knows.  It is told nothing of the suppliers.

affords(_, Total) :- Total =< 150.

utility(Me, ship(_,Me,_), 180).
utility(Me, pay(Me,_,json{amount:Amount}), Cost) :- Cost is -Amount.
utility(Me, sorry(_,Me,_), -60).
