"""The embedder, the judge and the optional LLM. Each loads on first use."""

import os

# Both libraries read these when first imported, and report to their makers otherwise.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
