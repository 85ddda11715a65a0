"""Parquet in, picture or table out."""
