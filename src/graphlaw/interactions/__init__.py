"""Multi-order interactions of any function of node subsets."""
