"""Builds the suite's programs as their `Makefile.am` says, without autotools."""

import hashlib
import re
import shutil
import subprocess
from pathlib import Path

CONFIGURATION = Path(__file__).parent.parent / "mpitestconf.h"
COMMON_SOURCES = ["util/mtest*.c", "dtpools/src/*.c"]
UNUSED_SOURCES = {"mtest_thread.c", "mtestcheck.c"}


class BuildError(Exception):
    """Holds the compiler's output."""


class Builder:
    def __init__(self, wasmpi: Path, suite: Path, cache: Path) -> None:
        self._suite = suite
        self._compiler = [str(wasmpi), "cc", "-O2", "-w"]
        # The clang command names the toolchain's folders, whose names are hashes of their contents.
        clang = subprocess.run([*self._compiler, "-show"], capture_output=True, check=True).stdout
        key = hashlib.sha256(clang + CONFIGURATION.read_bytes()).hexdigest()[:16]
        self._output = cache / f"build-{key}"
        for stale in set(cache.glob("build-*")) - {self._output}:
            shutil.rmtree(stale)
        include = self._output / "include"
        include.mkdir(parents=True, exist_ok=True)
        shutil.copy(CONFIGURATION, include)
        # dtpools looks for this beside its include folder, and needs nothing from it.
        (self._output / "dtpoolsconf.h").touch()
        self._compiler += [
            f"-I{path}" for path in (include, suite / "include", suite / "dtpools/include")
        ]
        sources = sorted(path for pattern in COMMON_SOURCES for path in suite.glob(pattern))
        self._common = [
            str(self._compile(["-c", str(source)], f"{source.stem}.o"))
            for source in sources
            if source.name not in UNUSED_SOURCES
        ]

    def program(self, directory: str, name: str) -> Path:
        folder = self._suite / directory
        makefile = (folder / "Makefile.am").read_text().replace("\\\n", " ")

        def words(variable: str) -> list[str]:
            found = re.search(rf"^{name}_{variable}\s*=(.*)", makefile, re.MULTILINE)
            return found[1].split() if found else []

        sources = [
            folder / word for word in words("SOURCES") or [f"{name}.c"] if word.endswith(".c")
        ]
        if "$(LDADDDATA)" in words("LDADD"):
            sources.append(self._suite / "util/dtypes.c")
        defines = [word for word in words("CPPFLAGS") if word.startswith("-D")]
        return self._compile(
            [*defines, *map(str, sources), *self._common], f"{directory}/{name}.wasm"
        )

    def _compile(self, arguments: list[str], name: str) -> Path:
        output = self._output / name
        if not output.exists():
            output.parent.mkdir(parents=True, exist_ok=True)
            partial = output.with_stem(f"{output.stem}.partial")
            command = [*self._compiler, *arguments, "-o", str(partial)]
            done = subprocess.run(command, capture_output=True, text=True, check=False)
            if done.returncode != 0:
                raise BuildError(done.stderr)
            partial.rename(output)
        return output
