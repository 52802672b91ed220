"""Reads a real Supabase app's folder as a project's starting state."""

from supaevals.catalog.app.app import App, read_app, supabase_folder

__all__ = ["App", "read_app", "supabase_folder"]
