"""The paper's equations: arrays in, arrays out, on the CPU or a GPU."""
