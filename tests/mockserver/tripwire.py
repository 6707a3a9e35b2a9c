"""For tests of the guard: 127.0.0.2 stands for a public host, and 127.0.0.1 for a private one."""

import socket
from select import select

ALLOWED, PRIVATE = "127.0.0.2", "127.0.0.1"
GUARDED = {"PUBLIC_ADDRESSES_ONLY": True, "TOPK_ALLOWED_NETWORKS": f"{ALLOWED}/31", "depth": 0}
# Each way out of a page, tried once for every server.
REACH = """
async function reach(host, bounce) {
  const root = `http://${host}`;
  const add = (tag, options) => new Promise((onload) => document.head.append(
    Object.assign(document.createElement(tag), options, { onload, onerror: onload })));
  const get = (url) => fetch(url, { mode: "no-cors" });
  const work = `fetch("${root}/worker", { mode: "no-cors" }).catch(() => 0)
    .then(() => { new WebSocket("ws://${host}/worker-socket").onclose = () => postMessage(0) })`;
  await Promise.allSettled([
    add("script", { src: `${root}/script` }),
    add("link", { rel: "stylesheet", href: `${root}/style` }),
    get(`${root}/fetch`),
    get(bounce),
    new Promise((done) => (new WebSocket(`ws://${host}/socket`).onclose = done)),
    new Promise((done) => (new Worker(URL.createObjectURL(new Blob([work]))).onmessage = done)),
  ]);
}
async function call(urls) {
  const peer = new RTCPeerConnection({ iceServers: [{ urls, username: "a", credential: "b" }] });
  peer.createDataChannel("");
  await peer.setLocalDescription();
  await new Promise((done) => setTimeout(done, 500));
}
"""
REACHED = {"/script", "/style", "/fetch", "/bounced", "/socket", "/worker", "/worker-socket"}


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
