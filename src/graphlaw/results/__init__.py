"""From finished runs to the Parquet table behind each figure."""
