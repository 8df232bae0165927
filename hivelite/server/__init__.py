"""HiveServer2's Thrift protocol, over the DB-API. It needs the ``server`` extra."""

from hivelite.server.listener import Server
from hivelite.server.options import Options

__all__ = ["Options", "Server"]
