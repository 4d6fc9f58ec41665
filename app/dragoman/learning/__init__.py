"""Fine-tuning an NMT model on a memory."""
