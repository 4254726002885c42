% What a job costs Bob. Ann can only find out by making offers.
cost(painting, 1.5).
cost(plumbing, 7.5).
