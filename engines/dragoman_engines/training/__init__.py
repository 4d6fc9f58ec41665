"""Training an NMT model further. Only the worker process imports JAX."""
