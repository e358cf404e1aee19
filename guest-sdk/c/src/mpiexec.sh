# Translates the options of native launchers that come before the program, then calls `wasmpi run`.
# Words are taken from the front of "$@" and their translations are put at its back.
left=$#
while [ "$left" -gt 0 ]; do
    taken=1
    case $1 in
        -oversubscribe | --oversubscribe | --allow-run-as-root | --use-hwthread-cpus) ;;
        -bind-to | --bind-to | -map-by | --map-by) taken=2 ;;
        -mca | --mca) taken=3 ;;
        -x) set -- "$@" --env "$2"; taken=2 ;;
        -genv | -env) set -- "$@" --env "$2=$3"; taken=3 ;;
        -l | -prepend-rank | --tag-output) set -- "$@" --tag-output ;;
        -n | -np | --np) set -- "$@" -n "$2"; taken=2 ;;
        --version | -version) exec "$wasmpi" --version ;;
        --*=* | --help | -h) set -- "$@" "$1" ;;
        -*) set -- "$@" "$1" "$2"; taken=2 ;;
        *) break ;;
    esac
    if [ "$taken" -gt "$left" ]; then
        echo "${0##*/}: $1 needs a value" >&2
        exit 2
    fi
    shift "$taken"
    left=$((left - taken))
done
while [ "$left" -gt 0 ]; do
    set -- "$@" "$1"
    shift
    left=$((left - 1))
done
exec "$wasmpi" run --dir . "$@"
