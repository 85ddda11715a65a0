"""The papers' quantitative claims, each with a verdict computed from the result tables."""
