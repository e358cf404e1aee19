"""A site is a launcher, its MPI library, and the path that the bytes take."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from . import install
from .hosts import DEVICE, Network

# So that nothing depends on this machine's networks.
SHARED_MEMORY = ["UCX_TLS=self,sm", "OMPI_MCA_pml=ob1", "OMPI_MCA_btl=self,sm"]
# Both libraries keep to shared memory within a host.
TCP = [
    *("UCX_TLS=self,tcp", f"UCX_NET_DEVICES={DEVICE}"),
    *("OMPI_MCA_pml=ob1", "OMPI_MCA_btl=self,sm,tcp", f"OMPI_MCA_btl_tcp_if_include={DEVICE}"),
]


@dataclass(frozen=True)
class Site:
    name: str
    prefix: Path
    """Where its MPI library is installed."""
    launcher: list[str]
    process_variable: str
    """Tells a process its number."""
    options: list[str] = field(default_factory=list)
    """For `wasmpi run`."""
    network: Network | None = None

    def launch(self, processes: int, *flags: str) -> list[str]:
        return [*self.launcher, *flags, "-n", str(processes)]


def mpich(network: Network | None = None) -> Site:
    prefix = install.mpi("mpich")
    flags = ["-localhost", "127.0.0.1"]
    if network:
        flags = ["-launcher", "ssh", "-launcher-exec", str(network.remote_shell)]
        flags += ["-hosts", ",".join(host.name for host in network.hosts)]
    return _site("mpich", prefix, [f"{prefix}/bin/mpiexec", *flags], "PMI_RANK", network)


def mpich_standard_abi(network: Network | None = None) -> Site:
    site = mpich(network)
    options = ["--mpi-library", f"{site.prefix}/lib/libmpi_abi.so.1"]
    return replace(site, name=site.name.replace("mpich", "mpich-abi"), options=options)


def open_mpi(network: Network | None = None) -> Site:
    prefix = install.mpi("openmpi")
    flags = ["--allow-run-as-root", "--oversubscribe"]
    # Unlike --bind-to, this lets a check ask for a binding.
    flags += ["--prtemca", "hwloc_default_binding_policy", "none"]
    if network:
        flags += ["--prtemca", "plm_ssh_agent", str(network.remote_shell)]
        flags += ["--map-by", "node", "--host", ",".join(host.name for host in network.hosts)]
    launcher = [f"{prefix}/bin/mpiexec", *flags]
    return _site("openmpi", prefix, launcher, "OMPI_COMM_WORLD_RANK", network)


def srun(head: list[str], plugin: str, library: Site) -> Site:
    """The library is on the PATH, as a module or a conda environment would put it there."""
    path = f"PATH={library.prefix}/bin:/usr/bin:/bin"
    launcher = [*head, *TCP, path, "srun", "--quiet", f"--mpi={plugin}", "--nodes=2"]
    return Site(f"srun-{plugin}", library.prefix, launcher, "SLURM_PROCID", [], library.network)


def _site(
    name: str, prefix: Path, launcher: list[str], process_variable: str, network: Network | None
) -> Site:
    if network is None:
        return Site(name, prefix, ["env", *SHARED_MEMORY, *launcher], process_variable)
    launcher = [*network.hosts[0].enter, "env", *TCP, *launcher]
    return Site(f"{name}-tcp", prefix, launcher, process_variable, network=network)
