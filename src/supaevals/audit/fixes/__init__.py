"""Writes a fix for each finding, and offers it only once it has been proved on a copy of the project."""
