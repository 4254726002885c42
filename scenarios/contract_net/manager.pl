% What the manager values.  It knows nothing of any contractor.
:- use_module(library(inffra/protocols/contract_net)).

task(manager, haul).

utility(Me, 'inform-done'(_,Me,job(_,Price)), Profit) :- Profit is 20 - Price.
utility(Me, failure(_,Me,_), -5).
