"""Simulators, readers of published data, and scoring against a known law."""
