"""A Slurm cluster of our two hosts. Its daemons listen only there, and keep all in one folder."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from . import install
from .hosts import Network
from .waiting import eventually

PACKAGES = ["munge", "slurmctld", "slurmd", "slurm-client", "libpmix-dev"]

CONFIGURATION = """\
ClusterName=wasmpi
SlurmctldHost=host0
SlurmUser=root
AuthInfo=socket={folder}/munge.socket
StateSaveLocation={folder}/state
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/%n.pid
SlurmdSpoolDir={folder}/%n
TmpFS={folder}/%n
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SlurmdParameters=config_overrides
KillWait=2
NodeName=host[0-1] CPUs=2
PartitionName=all Nodes=ALL Default=YES
"""


@contextmanager
def slurm(network: Network) -> Iterator[list[str]]:
    """Needs root. Gives the words that go before a command such as `srun`."""
    install.debian(*PACKAGES)
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory()))
        # munged wants everybody to be able to reach its socket.
        folder.chmod(0o755)
        (folder / "slurm.conf").write_text(CONFIGURATION.format(folder=folder))
        # Nothing here uses cgroups, and this plugin does not look for them until then.
        (folder / "cgroup.conf").write_text("CgroupPlugin=cgroup/v1\n")
        (folder / "munge.key").touch(0o600)
        (folder / "munge.key").write_bytes(os.urandom(128))
        configured = ["env", f"SLURM_CONF={folder}/slurm.conf"]
        head = [*network.hosts[0].enter, *configured]

        def start(*command: str) -> None:
            stack.enter_context(_daemon(list(command), folder / "log"))

        files = {"socket": "socket", "key-file": "key", "pid-file": "pid", "seed-file": "seed"}
        start(*head, "munged", "-F", *(f"--{key}={folder}/munge.{files[key]}" for key in files))
        _await(["munge", "--no-input", f"--socket={folder}/munge.socket"], "MUNGE:", folder)
        start(*head, "slurmctld", "-D")
        for host in network.hosts:
            start(*host.enter, *configured, "slurmd", "-D")
        _await([*head, "sinfo", "--noheader", "--format=%D %t."], "2 idle.", folder)
        yield head


@contextmanager
def _daemon(command: list[str], log: Path) -> Iterator[None]:
    with log.open("a") as output:
        # It ends with us, even if we are killed.
        tied = ["setpriv", "--pdeathsig", "KILL", *command]
        daemon = subprocess.Popen(
            tied, cwd=log.parent, stdin=subprocess.DEVNULL, stdout=output, stderr=output
        )
    try:
        yield
    finally:
        daemon.terminate()
        if not eventually(lambda: daemon.poll() is not None):
            daemon.kill()
        daemon.wait()


def _await(command: list[str], answer: str, folder: Path) -> None:
    def ask() -> str:
        return subprocess.run(command, capture_output=True, text=True, check=False).stdout

    if not eventually(lambda: answer in ask()):
        raise SystemExit(f"Slurm did not start:\n{(folder / 'log').read_text()}")
