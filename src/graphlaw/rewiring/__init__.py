"""Networks on point clouds and graphs, their training, and ways to rewire their graphs."""
