"""The probes and judgements that decide what an audit finds."""
