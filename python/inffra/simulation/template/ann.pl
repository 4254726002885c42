% What a job is worth to Ann. The workers do not know it.
worth(painting, 8).
worth(plumbing, 10).
