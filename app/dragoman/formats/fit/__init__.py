"""Finding text that outgrows its shape, cell or slide."""
