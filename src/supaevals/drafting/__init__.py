"""Drafts an eval from a real app, and from a commit that fixed something in it."""
