import pytest
from kit.web import Server


@pytest.fixture
def serve(tmp_path):
    """Starts `face-behaviour web` with some arguments."""
    servers = []

    def serve(*arguments):
        servers.append(Server(arguments, tmp_path / f"server{len(servers)}.log"))
        return servers[-1]

    yield serve
    for server in servers:
        server.stop()
        assert "Traceback" not in server.output
