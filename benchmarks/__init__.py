"""Speed, memory and accuracy targets, each beside its baseline in the same run."""
