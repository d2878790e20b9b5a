"""The embedder, the judge and the optional LLM. Each loads on first use."""
