"""An extension's script runs as the superuser, so it must not set off a user's event trigger."""


def without_event_triggers(script: bytes) -> bytes:
    return b"set local event_triggers = off;\n%b\n;\nset local event_triggers to default;\n" % script
