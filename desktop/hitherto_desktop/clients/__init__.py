"""Finds the assistants that are installed, and adds Hitherto to their configuration."""

from hitherto_desktop.clients.catalogue import Client, Machine, client_named, known_clients
from hitherto_desktop.clients.connection import Connection, Finding, Standing, grant_name
from hitherto_desktop.clients.files import ConfigError

__all__ = [
    "Client",
    "ConfigError",
    "Connection",
    "Finding",
    "Machine",
    "Standing",
    "client_named",
    "grant_name",
    "known_clients",
]
