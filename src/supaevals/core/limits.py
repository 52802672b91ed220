"""Limits that both the commands and the records know."""

DEFAULT_TIMEOUT = 720
"""The seconds that an agent gets in an attempt, unless the eval or the user sets another limit."""
