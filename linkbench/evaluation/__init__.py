"""Measuring scores against held-out links, and choosing parameters by such measurements."""
