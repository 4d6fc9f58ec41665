"""Translation by an LLM: a GGUF file in llama.cpp, or a server that the user has set up."""
