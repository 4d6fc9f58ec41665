"""Translation memories: storing, searching, importing and exporting them."""
