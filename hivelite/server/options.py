"""How a server is set up."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True, kw_only=True)
class Options:
    host: str = "localhost"
    port: int = 10000
    warehouse: str | None = None
    configuration: Mapping[str, str] = field(default_factory=dict)  # Each session starts with it.
    password: str | None = field(default=None, repr=False)
    certificate: str | None = None
    key: str | None = None  # If it is not in the certificate's file.
    max_sessions: int = 200
    max_request_size: int = 64 << 20
    idle_timeout: float = 3600
    login_timeout: float = 10

    def __post_init__(self) -> None:
        if self.password == "":
            raise ValueError("the password is empty")
        if self.key and not self.certificate:
            raise ValueError("a TLS key needs its certificate")
        if not 0 <= self.port <= 65535:
            raise ValueError("the port must be from 0 to 65535")
        for limit in ("max_sessions", "max_request_size", "idle_timeout", "login_timeout"):
            if not getattr(self, limit) > 0:
                raise ValueError(f"{limit.replace('_', ' ')} must be positive")
