% What the buyer values.  It knows nothing of any seller.

utility(Me, do(_,  deliver(Me)),  10).
utility(Me, do(Me, pay(_,P)),     Value) :- Value is -P.
utility(Me, do(Me, deposit(_,P)), Value) :- Value is -P - 2.
