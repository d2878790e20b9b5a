"""The way in: policy, candidates, judge, decision."""
