"""Calls a project's Edge Functions as an outsider, to see whether they reach someone else's data."""
