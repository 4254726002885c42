% What a job costs Cy.
cost(painting, 5.5).
cost(plumbing, 3.5).
