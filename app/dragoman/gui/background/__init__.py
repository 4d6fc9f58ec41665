"""Work that the window must not wait for. A `job` writes or takes long, and a `query` reads."""
