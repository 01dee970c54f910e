"""Runs: from a config to units of work, and from their stored results to records."""
