"""What the models that run on this machine share: their weights, int8 graphs for the CPU, and batches for the GPU."""
