# Runs whole jobs, and compares what they print with what they should.

# job SCENARIO MODULE...: one rank for each module, with a thread each and on one thread.
job() {
    local scenario=$1 parts=() module workers
    shift
    for module; do parts+=(: -n 1 "$module" "$scenario"); done
    for workers in $# 1; do
        wasmpi run --timeout 60s --tag-output --workers "$workers" "${parts[@]:1}" |
            sort --stable --key=1,1 | diff -u "$root/tests/sdk/expected/$scenario.txt" -
    done
    echo "ok: $scenario"
}

# Four ranks, which take the languages in turn.
play_scenarios() {
    local names=("$@" "$@" "$@" "$@") modules=() name scenario
    for name in "${names[@]:0:4}"; do modules+=("$scratch/$name.wasm"); done
    for scenario in ring halo cancel collectives errors; do
        job "$scenario" "${modules[@]}"
    done
}

exchange_among_all() {
    local modules=("$root/tests/sdk/scenarios/exchange.wat") name
    for name in "${languages[@]}"; do modules+=("$scratch/$name.wasm"); done
    job exchange "${modules[@]}"
}

# fails_with STATUS PATTERN COMMAND...
fails_with() {
    local status=0 output
    output=$("${@:3}" 2>&1) || status=$?
    if [[ $status != "$1" ]] || ! grep -qE -- "$2" <<<"$output"; then
        printf '%s\nexpected status %s and /%s/, got status %s\n' "$output" "$1" "$2" "$status" >&2
        return 1
    fi
    echo "ok: $2"
}

# rank_fails LANGUAGE SCENARIO STATUS PATTERN: rank 2 fails while the others wait for it.
rank_fails() {
    fails_with "$3" "$4" wasmpi run --timeout 60s -n 4 "$scratch/$1.wasm" "$2"
}

# Runs the commands of a new project's README, which use 4 ranks and then 64.
follow_readme() {
    enter_project "$1"
    sed -n '/^```sh/,/^```/{/^```/!p}' README.md >../readme.sh
    bash -e ../readme.sh | tee ../readme.log
    diff -u <(printf '%s ranks found that pi is about 3.141593\n' 4 64) <(grep 'ranks found' ../readme.log)
}
