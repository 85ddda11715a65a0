"""Graph tables in, one immutable batch out."""
