"""Work that the window must not wait for."""
