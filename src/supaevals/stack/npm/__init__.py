"""Fetches the npm packages that Edge Functions import. The work is done in the harness, which has the network.

npm itself is never run, so no install script is, and no text of an agent's becomes an option, a path or an address.
"""
