"""Builds the judge. Run `python -m training` in `core/`; see docs/judge.md."""
