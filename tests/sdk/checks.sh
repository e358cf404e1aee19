# Each SDK's linters and own tests, which need its project and scenarios built, and those of `new`.

line_of() {
    grep -n -F -- "$1" "$root/tests/sdk/scenarios/$2" | cut -d: -f1
}

# Compares the lines that the compiler refuses with those that the file marks.
expect_rejections() {
    cp "$1" src/main.rs
    diff -u <(grep -n '' "$1" | sed -nE 's/^([0-9]+):.* \/\/ (E[0-9]+|error)$/\1 \2/p') \
        <(cargo check --message-format short 2>&1 |
            sed -nE 's/^src\/main.rs:([0-9]+):[0-9]+: (error\[(E[0-9]+)\]|(error)).*/\1 \3\4/p' | sort -u | sort -n)
    echo "ok: ${1##*/} is rejected"
}

check_rust() {
    local programs=("$root"/{host/cli/templates/rust/src,tests/sdk/scenarios,bench/sdk}/*.rs) file
    rank_fails rust fail 1 '^rank 2 failed: MPI_ERR_RANK: MPI_Send: dest = 99'
    rank_fails rust panic 101 "^rank 2 panicked at src/main.rs:$(line_of 'panic!' scenarios.rs):"
    rank_fails rust exit 3 'rank 2 exited'

    cd "$root/guest-sdk/rust"
    export CARGO_TARGET_DIR=$tools/rust
    cargo fmt --all --check
    rustfmt --check --edition 2024 "${programs[@]}" "$root"/tests/sdk/rejected/*.rs
    cargo clippy --quiet --locked --all-targets -- -D warnings
    cargo clippy --quiet --locked -p wasmpi-guest-derive --target host-tuple -- -D warnings
    RUSTDOCFLAGS='-D warnings' cargo doc --quiet --locked --no-deps
    cargo test --quiet --locked

    enter_project rust
    for file in "${programs[@]}"; do
        cp "$file" src/main.rs
        cargo clippy --quiet --all-targets -- -D warnings
    done
    for file in "$root"/tests/sdk/rejected/*.rs; do expect_rejections "$file"; done
}

check_go() {
    local programs=("$root"/{host/cli/templates/go,tests/sdk/scenarios,bench/sdk}/*.go) file
    rank_fails go fail 1 '^rank 2 failed: MPI_ERR_RANK: MPI_Send: dest = 99'

    export GOOS=wasip1 GOARCH=wasm
    cd "$root/guest-sdk/go"
    diff /dev/null <(gofmt -d . "${programs[@]}" 2>&1)
    go vet ./...
    go test -count=1 -exec 'wasmpi run --timeout 60s -n 4' .

    enter_project go
    for file in "${programs[@]}"; do
        cp "$file" main.go
        go vet .
    done
}

check_zig() {
    rank_fails zig fail 1 '^rank 2 failed: InvalidRank: MPI_ERR_RANK: MPI_Send: dest = 99'

    cd "$root"
    zig fmt --check guest-sdk/zig host/cli/templates/zig/src {tests/sdk/scenarios,bench/sdk}/*.zig \
        "$scratch"/zig/program/build.zig{,.zon}
    zig test -target wasm32-wasi -rdynamic --cache-dir "$tools/zig-tests" --test-no-exec \
        --dep mpi -Mroot=guest-sdk/zig/tests/sdk.zig -Mmpi=guest-sdk/zig/src/mpi.zig \
        -femit-bin="$scratch/zig-tests.wasm"
    wasmpi run --timeout 60s -n 4 "$scratch/zig-tests.wasm" 2>&1 | sort -u
}

check_assemblyscript() {
    rank_fails assemblyscript fail 1 'MPI_Send: dest = 99'
    rank_fails assemblyscript throw 255 \
        "^abort: on purpose in assembly/index.ts\\($(line_of 'on purpose' scenarios.ts):"

    mkdir -p "$tools/node"
    cp "$root"/tests/sdk/{package.json,package-lock.json,eslint.config.ts} "$tools/node"
    (cd "$tools/node" && npm ci --loglevel error)
    cd "$root"
    local linters=$tools/node/node_modules/.bin
    # TypeScript's parser refuses the decorators on the generated imports.
    mapfile -t sources < <(find {guest-sdk,host/cli/templates}/assemblyscript {tests,bench}/sdk -name '*.ts' ! -name raw.ts)
    "$linters/prettier" --print-width 120 --check "${sources[@]}"
    "$linters/eslint" --config "$tools/node/eslint.config.ts" --max-warnings 0 "${sources[@]}"

    enter_project assemblyscript
    cp "$root/guest-sdk/assemblyscript/tests/sdk.ts" assembly/index.ts
    npm start --silent
    echo "ok: tests/sdk.ts"
}

check_new() {
    local name expected
    cd "$scratch"
    mkdir taken
    echo mine >taken/main.c
    fails_with 2 'taken already exists' wasmpi new --lang c taken
    fails_with 2 'taken/main.c already exists' wasmpi new --lang c taken/main.c
    diff <(echo taken/main.c:mine) <(grep -r '' taken)
    fails_with 2 'cannot create missing/inner: No such file' wasmpi new --lang c missing/inner
    fails_with 2 'possible values: c, c\+\+, rust, go, zig, assemblyscript' wasmpi new --lang cobol x

    while IFS=: read -r name expected; do
        wasmpi new --lang rust "$name"
        diff <(echo "# $expected") <(head -1 "$name/README.md")
    done <<'NAMES'
Heat Solver-2:heat_solver_2
équation:app
3d:app_3d
build:app_build
a name that is far too long for Zig:a_name_that_is_far_too_long
NAMES
}
