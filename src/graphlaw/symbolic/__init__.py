"""Stage 2: from a trained network, or from the data alone, to a formula."""
