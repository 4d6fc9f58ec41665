"""Term extraction: the terms of some texts, and how they were translated."""
