"""From records to tables, figures, statistics and the comparison with published values."""
