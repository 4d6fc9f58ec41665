"""Making the words around a glossary's term agree with it."""
