"""Installs MPI libraries from conda-forge, and programs from Debian."""

import shutil
import subprocess
import sys
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[3]
CACHE = REPOSITORY / "target/cluster"


def quietly(*command: str | Path) -> str:
    """Runs a step that must succeed, and gives its output."""
    done = subprocess.run(
        command, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False
    )
    if done.returncode != 0:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def mpi(package: str) -> Path:
    """The prefix of `mpich` or `openmpi`, in version 5."""
    prefix = CACHE / package
    if not (installed := prefix / "installed").exists():
        if not shutil.which("micromamba"):
            sys.exit("The MPI libraries come from conda-forge: put micromamba on the PATH.")
        print(f"installing {package} into {prefix}", flush=True)
        shutil.rmtree(prefix, ignore_errors=True)
        # Builds whose names start otherwise are placeholders for a system's own MPI.
        channel, build = ["--override-channels", "--channel", "conda-forge"], f"{package}=5.*=h*"
        quietly("micromamba", "create", "--yes", "--prefix", prefix, *channel, build)
        installed.touch()
    return prefix


def debian(*packages: str) -> None:
    """Needs root, unless all are there."""
    query = ["dpkg-query", "--show", "--showformat=${db:Status-Status} ", *packages]
    states = subprocess.run(query, capture_output=True, text=True, check=False).stdout
    if states.split() != ["installed"] * len(packages):
        print("installing", *packages, flush=True)
        quietly("apt-get", "update")
        quietly("apt-get", "install", "--yes", "--no-install-recommends", *packages)
