"""Clusters on one machine: MPI libraries, hosts in namespaces, and Slurm."""
