// Offer, counter and accept, with fixed contents. Both parties run this script.
+!open(Peer) <- .send(Peer, achieve, offer(1)).
+!offer(X)[source(Peer)] <- .send(Peer, achieve, counter(X + 1)).
+!counter(Y)[source(Peer)] <- .send(Peer, achieve, accept(Y)).
+!accept(Y) <- .agreed.
