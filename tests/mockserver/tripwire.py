"""For tests of the guard: 127.0.0.2 stands for a public host, and 127.0.0.1 for a private one."""

import socket
from select import select

ALLOWED, PRIVATE = "127.0.0.2", "127.0.0.1"


class Tripwire:
    """A private server's TCP and UDP ports, where whatever arrives stays waiting."""

    def __init__(self):
        self.tcp = socket.create_server((PRIVATE, 0))
        self.udp = socket.socket(type=socket.SOCK_DGRAM)
        self.udp.bind((PRIVATE, 0))
        self.port, self.udp_port = self.tcp.getsockname()[1], self.udp.getsockname()[1]

    def url(self, host=PRIVATE, path="/"):
        return f"http://{host}:{self.port}{path}"

    @property
    def touched(self):
        return [port.type for port in select([self.tcp, self.udp], [], [], 0)[0]]
