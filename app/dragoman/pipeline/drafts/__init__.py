"""Getting a good draft from the models: retries, matches, terms, examples, and the choice among candidates."""
