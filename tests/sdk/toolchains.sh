# Puts wasmpi and every SDK's compiler on the PATH, and installs what is missing in target/sdk.
# Source it from the repository's root. Needs rustup, Python 3.11 or newer, and Node.js 26 or newer.

root=$PWD
tools=$root/target/sdk
go_version=1.26.3

# Uses conda's own library from PyPI, so that the machine needs no conda.
install_go() {
    python3 -m venv "$tools/python"
    "$tools/python/bin/pip" install --quiet --disable-pip-version-check py-rattler==0.30.2
    "$tools/python/bin/python" -c '
import asyncio, sys, rattler
system = rattler.VirtualPackage.detect()
packages = asyncio.run(rattler.solve(["conda-forge"], [sys.argv[1]], virtual_packages=system))
asyncio.run(rattler.install(packages, sys.argv[2], show_progress=False))
' "go-nocgo=$go_version" "$tools/go-$go_version"
}

[[ -x target/release/wasmpi ]] || { echo "run \`cargo build --release\` first" >&2 && exit 2; }
[[ -x $tools/go-$go_version/bin/go ]] || install_go
rustup --quiet target add wasm32-wasip1
# `setup` ends by naming the folder in which it keeps Zig.
# Opening /dev/stderr anew would empty a log file, unless that appends.
zig_home=$(WASI_SDK_PATH='' target/release/wasmpi setup 2>&1 | tee -a /dev/stderr | sed -n 's/.* is ready in //p')
for zig in "$zig_home"/zig-*/zig; do PATH=${zig%/*}:$PATH; done

export PATH=$root/target/release:$tools/go-$go_version/bin:$PATH
export GOCACHE=$tools/go-cache GOTOOLCHAIN=local ZIG_GLOBAL_CACHE_DIR=$tools/zig-cache
export CARGO_BUILD_BUILD_DIR=$tools/cargo npm_config_audit=false npm_config_fund=false
# Zig first compiles its own build system, which takes a minute longer with optimisation.
export ZIG_DEBUG_CMD=1
unset CARGO_TARGET_DIR GOROOT
