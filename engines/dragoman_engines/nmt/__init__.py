"""Translation by an NMT model, in CTranslate2."""
