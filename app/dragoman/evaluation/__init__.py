"""Which engine suits a client: scores against references, with their uncertainty."""
