"""Confirms the grade of an attempt that came in a shared file, trusting nothing but the local eval."""
