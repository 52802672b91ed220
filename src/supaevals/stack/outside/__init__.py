"""Serves an eval's stand-ins for outside services under their real host names, within the sandbox."""
