"""End-to-end refinement: selecting terms against the data, through the aggregations."""
