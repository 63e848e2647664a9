"""A class on a real JupyterHub: the memory it takes, and how long a drag waits for its answer.

    pip install . jupyterhub
    npm install -g configurable-http-proxy
    python benchmarks/hub.py --students 20

The hub listens on 127.0.0.1 only, and stops when this script ends. Each student has a server,
a kernel and an explorer. A script takes the place of each browser and sends the same messages,
so the times run from an event to its reply, through the proxy, and leave out the painting.
"""

import argparse
import asyncio
import json
import os
import secrets
import socket
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import numpy as np
import psutil
from jupyter_client.session import Session
from tornado.httpclient import AsyncHTTPClient, HTTPClientError, HTTPRequest
from tornado.websocket import websocket_connect

PATIENCE = 300  # seconds
MOVES_PER_SECOND = 60  # of a mouse
IN_FLIGHT = 4  # as in the explorers' script
CELL = "import lmteach as lt\nlt.explore.{}()"


def settings(home, token, public, private, proxy):
    return {
        "JupyterHub": {
            "bind_url": public,
            "hub_bind_url": private,
            "authenticator_class": "null",  # nobody logs in: the script has a token
            "spawner_class": "simple",
            "services": [{"name": "benchmark", "api_token": token}],
            "load_roles": [
                {
                    "name": "benchmark",
                    "services": ["benchmark"],
                    "scopes": ["admin:users", "admin:servers", "access:servers"],
                }
            ],
        },
        "ConfigurableHTTPProxy": {"api_url": proxy},
        "SimpleLocalProcessSpawner": {"home_dir_template": str(home / "{username}")},
        "Spawner": {
            "ip": "127.0.0.1",
            "args": ["--allow-root"],
            "environment": {"OPENBLAS_NUM_THREADS": "1"},
            "http_timeout": PATIENCE,
            "start_timeout": PATIENCE,
        },
    }


@contextmanager
def running_hub(token):
    """The address and the process of a hub in a temporary folder."""
    with ExitStack() as probes:
        sockets = [probes.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(3)]
        urls = [f"http://127.0.0.1:{probe.getsockname()[1]}" for probe in sockets]
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    with tempfile.TemporaryDirectory() as name:
        home = Path(name)
        (home / "hub.json").write_text(json.dumps(settings(home, token, *urls)), encoding="utf-8")
        command = [sys.executable, "-m", "jupyterhub", "-f", "hub.json"]
        with (home / "log").open("wb") as log:
            environment = os.environ | {"PATH": path}
            hub = psutil.Popen(command, cwd=home, env=environment, stdout=log, stderr=log)
        try:
            yield urls[0], hub
        except Exception:
            print((home / "log").read_text(encoding="utf-8")[-3000:], file=sys.stderr)
            raise
        finally:
            if hub.poll() is None:
                started = [hub, *hub.children(recursive=True)]
                hub.terminate()
                for left in psutil.wait_procs(started, timeout=30)[1]:
                    left.kill()


class Student:
    """One user's server, kernel and explorer, as a browser would reach them."""

    def __init__(self, url, token, name):
        self.url, self.name, self.session = url, name, Session()
        self.headers = {"Authorization": f"token {token}"}

    async def request(self, path, body=None):
        method = "GET" if body is None else "POST"
        request = HTTPRequest(self.url + path, method, self.headers, body, request_timeout=PATIENCE)
        return json.loads((await AsyncHTTPClient().fetch(request)).body or "{}")

    async def await_hub(self, hub):
        while hub.poll() is None:
            with suppress(OSError, HTTPClientError):
                return await self.request("/hub/api/users")
            await asyncio.sleep(0.2)
        raise RuntimeError("The hub did not start.")

    async def open_explorer(self, explorer):
        user = f"/hub/api/users/{self.name}"
        await self.request(user, "{}")
        await self.request(f"{user}/server", "{}")
        while not (await self.request(user))["servers"].get("", {}).get("ready"):
            await asyncio.sleep(0.2)
        kernels = f"/user/{self.name}/api/kernels"
        kernel = await self.request(kernels, "{}")
        channels = f"ws{self.url.removeprefix('http')}{kernels}/{kernel['id']}/channels"
        self.socket = await websocket_connect(HTTPRequest(channels, headers=self.headers))
        self.socket.protocol.set_nodelay(True)  # as browsers do
        self.send("execute_request", code=CELL.format(explorer), silent=False)
        while True:
            opened = await self.receive("comm_open")
            if opening := opened["data"]["state"].get("opening"):
                break
        await self.receive("execute_result")
        group = next(group for group in opening["handles"] if group.get("at"))
        self.comm, self.start = opened["comm_id"], group["at"][0]
        self.handle = group["name"] if group["single"] else f"{group['name']}-0"

    def send(self, kind, **content):
        message = self.session.msg(kind, content) | {"channel": "shell"}
        self.socket.write_message(json.dumps(message, default=lambda date: date.isoformat()))

    async def receive(self, kind):
        while True:
            message = json.loads(await asyncio.wait_for(self.socket.read_message(), PATIENCE))
            if message["msg_type"] == "error":
                raise RuntimeError(message["content"]["evalue"])
            if message["msg_type"] == kind:
                return message["content"]

    def report(self, kind, angle):
        at = [self.start[0] + 20 * np.sin(angle), self.start[1] + 20 * (1 - np.cos(angle))]
        event = {"type": kind, "handle": self.handle, "at": at, "view": time.perf_counter()}
        self.send("comm_msg", comm_id=self.comm, data={"method": "custom", "content": event})

    async def wait(self):
        """The time that the next reply took; the event's `view` comes back in it."""
        reply = (await self.receive("comm_msg"))["data"]["content"]
        if error := reply["parts"].get("error"):
            raise RuntimeError(error)
        return time.perf_counter() - reply["view"]

    async def drag(self, seconds):
        """Drag a point in circles, and give the wait for each reply."""
        self.report("take", 0)
        await self.wait()
        waits, flying = [], asyncio.Queue()

        async def listen():
            while await flying.get():
                waits.append(await self.wait())

        listener, sent, end = asyncio.create_task(listen()), 0, time.monotonic() + seconds
        while time.monotonic() < end:
            if sent - len(waits) < IN_FLIGHT:
                sent += 1
                self.report("carry", sent / 10)
                flying.put_nowait(True)
            await asyncio.sleep(1 / MOVES_PER_SECOND)
        flying.put_nowait(False)
        await listener
        return waits


def megabytes(process):
    """The memory of a process and its children, with shared pages divided among their users."""
    family = [process, *process.children(recursive=True)]
    return sum(member.memory_full_info().pss for member in family) / 1e6


async def measure(url, hub, token, count, seconds, explorer):
    students = [Student(url, token, f"student{k}") for k in range(count)]
    await asyncio.wait_for(students[0].await_hub(hub), PATIENCE)
    empty, began = megabytes(hub), time.monotonic()
    arrivals = asyncio.gather(*(student.open_explorer(explorer) for student in students))
    await asyncio.wait_for(arrivals, 2 * PATIENCE)
    print(f"{count} students arrived at once; the last explorer opened after ", end="")
    print(f"{time.monotonic() - began:.0f} s, on {psutil.cpu_count()} cores.\n")
    print("| dragging at once | median wait | 95th percentile | frames a second, each |")
    print("|---|---|---|---|")
    for dragging in sorted({min(k, count) for k in (1, 2, 5, 10, count)}):
        drags = await asyncio.gather(*(student.drag(seconds) for student in students[:dragging]))
        waits = 1000 * np.concatenate(drags)
        median, high = np.percentile(waits, [50, 95])
        rate = len(waits) / dragging / seconds
        print(f"| {dragging} | {median:.0f} ms | {high:.0f} ms | {rate:.0f} |", flush=True)
    full = megabytes(hub)
    print(f"\nMemory: {full:.0f} MB in all, {empty:.0f} MB for the hub and its proxy, and ", end="")
    print(f"{(full - empty) / count:.0f} MB for each student.")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--students", type=int, default=20)
    parser.add_argument("--seconds", type=float, default=10, help="of dragging, for each row")
    parser.add_argument("--explorer", default="leverage")
    args, token = parser.parse_args(), secrets.token_hex(32)
    AsyncHTTPClient.configure(None, max_clients=args.students + 1)
    with running_hub(token) as (url, hub):
        asyncio.run(measure(url, hub, token, args.students, args.seconds, args.explorer))


if __name__ == "__main__":
    main()
