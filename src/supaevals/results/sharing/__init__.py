"""A sweep with its snapshots as one file, which another team can import and confirm."""
