# Builds programs as a user would: inside projects from `wasmpi new`, outside the checkout.

languages=(c c++ rust go zig assemblyscript)
declare -A extension=([c]=c [c++]=c [rust]=rs [go]=go [zig]=zig [assemblyscript]=ts)
declare -A main_file=([c]=main.c [c++]=main.cpp [rust]=src/main.rs [go]=main.go [zig]=src/main.zig
    [assemblyscript]=assembly/index.ts)
declare -A output_folder=([rust]=target/wasm32-wasip1/release [zig]=zig-out/bin [assemblyscript]=build)

scratch=$(mktemp -d -t 'wasmpi projets d’été.XXXXXX')
trap 'rm -rf "$scratch"' EXIT

# Creates the language's project if need be, and changes into it.
enter_project() {
    mkdir -p "$scratch/$1"
    [[ -d $scratch/$1/program ]] || wasmpi new --lang "$1" "$scratch/$1/program"
    cd "$scratch/$1/program"
}

# build LANGUAGE STEM: builds STEM.EXTENSION for speed, as $scratch/LANGUAGE.wasm.
build() (
    enter_project "$1"
    cp "$2.${extension[$1]}" "${main_file[$1]}"
    case $1 in
    c | c++) make --silent ;;
    rust) cargo build --quiet --release ;;
    go) GOOS=wasip1 GOARCH=wasm go build -o program.wasm ;;
    zig) zig build --release=fast ;;
    assemblyscript) npm install --silent && npm run --silent build || exit ;;
    esac
    cp "${output_folder[$1]:-.}/program.wasm" "$scratch/$1.wasm"
)
