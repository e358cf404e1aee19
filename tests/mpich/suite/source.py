"""Takes the suite from Debian's source package, with an apt state of its own."""

import hashlib
import re
import subprocess
import sys
import tempfile
from pathlib import Path

VERSION = "4.0.2"
TARBALL_SHA256 = "b27039f964afeb6b8a3e009c56b441cbe368c26d6d6476ad3bb7190996875860"
# The default of the suite's configure script.
POOL_TYPES = "MPI_INT,MPI_INT:4+MPI_DOUBLE:8"


def fetch(cache: Path) -> Path:
    """The suite's folder, which is downloaded on first use."""
    suite = cache / f"mpich-{VERSION}"
    if not suite.exists():
        cache.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=cache) as name:
            scratch, inner = Path(name), f"mpich-{VERSION}/test/mpi"
            _quietly(["tar", "xf", str(_download(scratch)), inner], scratch)
            generate = ["bash", "maint/gentests_dtp.sh", f"--with-dtpools-datatypes={POOL_TYPES}"]
            _quietly(generate, scratch / inner)
            (scratch / inner).rename(suite)
    return suite


def _apt_source() -> str:
    """The source packages of Debian 12, on the mirror that this system takes Debian from."""
    listing = ["apt-get", "update", "--print-uris"]
    addresses = subprocess.run(listing, capture_output=True, text=True, check=True).stdout
    mirror = re.search(r"'(\S+/debian)/dists/", addresses)
    if not mirror:
        sys.exit("MPICH's suite comes from Debian, and apt knows no Debian mirror here")
    # The tarball's hash is pinned, so a system without that release's keys can fetch it too.
    return f"deb-src [trusted=yes] {mirror[1]} bookworm main\n"


def _download(scratch: Path) -> Path:
    (scratch / "lists/partial").mkdir(parents=True)
    (scratch / "sources.list").write_text(_apt_source())
    settings = {
        "Dir::Etc::SourceList": scratch / "sources.list",
        "Dir::Etc::SourceParts": "-",
        "Dir::State::Lists": scratch / "lists",
        "Dir::Cache": scratch,
    }
    apt = ["apt-get", *(f"-o{key}={value}" for key, value in settings.items())]
    _quietly([*apt, "update"], scratch)
    _quietly([*apt, "source", "--tar-only", "mpich"], scratch)
    tarball = scratch / f"mpich_{VERSION}.orig.tar.xz"
    if not tarball.exists() or hashlib.sha256(tarball.read_bytes()).hexdigest() != TARBALL_SHA256:
        sys.exit(f"apt did not deliver the pinned {tarball.name}")
    return tarball


def _quietly(command: list[str], folder: Path) -> None:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"{' '.join(command)} failed:\n{done.stdout}{done.stderr}")
