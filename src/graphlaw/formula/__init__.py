"""The typed expression tree: parse, evaluate, fit, simplify, compare and print."""
