"""Two hosts on this machine, joined by one veth pair and by nothing else.

Each has its own network, name, shared memory and core. They share files. The namespaces have no
names and are held by a process that reads our pipe, so they end with us, however we end.
"""

import os
import shlex
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from . import install
from .waiting import eventually

DEVICE = "wire"
SUBNET = "10.77.0.0/24"
ADDRESSES = {"host0": "10.77.0.1", "host1": "10.77.0.2"}
NAMESPACES = ["--net", "--uts", "--ipc", "--mount"]
# UCX finds its devices in /sys, which shows the network of whoever mounted it.
HOLD = """
hostname "$0"
mount --bind "$1" /etc/hosts
mount -t tmpfs shm /dev/shm
mount -t sysfs sysfs /sys
echo ready
read _
"""


@dataclass(frozen=True)
class Host:
    name: str
    holder: int
    core: int

    @property
    def enter(self) -> list[str]:
        """Runs the words that follow on this host, in the current folder."""
        namespaces = ["nsenter", f"--target={self.holder}", *NAMESPACES, "--wd=."]
        return [*namespaces, "taskset", "--cpu-list", str(self.core)]

    def is_connected(self) -> bool:
        return self._device("operstate") == "up"

    def received_bytes(self) -> int:
        return int(self._device("statistics/rx_bytes"))

    def _device(self, attribute: str) -> str:
        path = f"/proc/{self.holder}/root/sys/class/net/{DEVICE}/{attribute}"
        return Path(path).read_text().strip()


@dataclass(frozen=True)
class Network:
    hosts: list[Host]
    remote_shell: Path
    """Stands in for ssh."""


@contextmanager
def network() -> Iterator[Network]:
    """Needs root."""
    install.debian("iproute2")
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory()))
        table = {"localhost": "127.0.0.1"} | ADDRESSES
        (folder / "hosts").write_text("".join(f"{table[name]} {name}\n" for name in table))
        cores = sorted(os.sched_getaffinity(0))
        hosts = [
            Host(name, stack.enter_context(_holder(name, folder / "hosts")), core)
            for name, core in zip(ADDRESSES, (cores[0], cores[-1]), strict=True)
        ]
        near, far = ([DEVICE, "netns", str(host.holder)] for host in hosts)
        install.quietly("ip", "link", "add", *near, "type", "veth", "peer", "name", *far)
        for host in hosts:
            ip = [*host.enter, "ip"]
            install.quietly(*ip, "address", "add", f"{ADDRESSES[host.name]}/24", "dev", DEVICE)
            for device in ("lo", DEVICE):
                install.quietly(*ip, "link", "set", device, "up")
            # Every kernel has Reno. Under BBR's pacing, timings vary by half from run to run.
            install.quietly(*ip, "route", "replace", SUBNET, "dev", DEVICE, "congctl", "reno")
        if not eventually(lambda: all(host.is_connected() for host in hosts)):
            raise SystemExit("the link between the hosts did not come up")
        yield Network(hosts, _remote_shell(hosts, folder / "remote-shell"))


@contextmanager
def _holder(name: str, table: Path) -> Iterator[int]:
    command = ["unshare", *NAMESPACES, "sh", "-ec", HOLD, name, str(table)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        if not (holder.stdout and holder.stdout.readline()):
            raise SystemExit("cannot make namespaces for a host")
        yield holder.pid


def _remote_shell(hosts: list[Host], script: Path) -> Path:
    cases = (f'{host.name}) shift; exec {shlex.join(host.enter)} sh -c "$*";;' for host in hosts)
    script.write_text(
        f"#!/bin/sh\nfor word; do case $word in {' '.join(cases)} esac; shift; done\n"
    )
    script.chmod(0o755)
    return script
