"""Route, draft and repair: the one way from a source segment to a draft."""
