# Shared by the scripts beside it. Sourcing it moves to the root of the checkout.
# shellcheck shell=bash

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

step() { printf '\n== %s\n' "$*"; }

fail() {
    printf 'error: %s\n' "$*" >&2
    exit 1
}

have() { command -v "$1" >/dev/null; }

apt_install() {
    have apt-get || fail "install these and run again: $*"
    local sudo=()
    [ "$(id -u)" = 0 ] || sudo=(sudo)
    step "Installing $*"
    "${sudo[@]}" apt-get update -qq
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "$@" >/dev/null
}

# need COMMAND PACKAGE...: installs Debian's packages unless the command is there.
need() { have "$1" || apt_install "${@:2}"; }

# conda_install FOLDER PACKAGE...: from conda-forge, unless the folder is there.
conda_install() { [ -d "$1" ] || micromamba create --quiet --yes --channel conda-forge --prefix "$(realpath -m "$1")" "${@:2}"; }

need_node() {
    need npm nodejs npm
    [ tests/web/node_modules/.package-lock.json -nt tests/web/package-lock.json ] ||
        npm ci --prefix tests/web --ignore-scripts --no-audit --no-fund
    PATH="$PWD/tests/web/node_modules/.bin:$PATH"
}

need_browser() {
    need_node
    [ -n "${CHROMIUM:-}" ] || have google-chrome || have chromium-browser || need chromium chromium fonts-liberation
}

# Debian 12 has no geckodriver, so it comes from conda-forge, or else from Mozilla's crate.
need_firefox() {
    local folder=$PWD/target/tools/geckodriver
    need firefox firefox-esr fonts-liberation
    PATH="$folder/bin:$PATH"
    if have geckodriver; then
        return
    elif have micromamba; then
        conda_install "$folder" geckodriver
    else
        cargo install --locked --debug --root "$folder" geckodriver
    fi
}

need_python() {
    need python3 python3 python3-venv
    python3 -c 'import ensurepip' 2>/dev/null || apt_install python3-venv
    if ! cat {tests,scripts}/requirements.txt | cmp -s - target/venv/requirements.txt; then
        python3 -m venv --clear target/venv
        target/venv/bin/pip install --quiet --disable-pip-version-check --requirement tests/requirements.txt
        cat {tests,scripts}/requirements.txt >target/venv/requirements.txt
    fi
    PATH="$PWD/target/venv/bin:$PATH"
}

# game_mcs ARGUMENT...: compiles C# with the language and libraries of the game's Unity.
game_mcs() {
    local profile=/usr/lib/mono/2.0-api
    [ -d $profile ] || apt_install mono-devel
    mcs -langversion:4 -nostdlib -noconfig -warnaserror -warn:4 -codepage:utf8 \
        "-r:$profile/mscorlib.dll,$profile/System.dll,$profile/System.Core.dll" "$@"
}

# wasm_cargo COMMAND ARGUMENT...: cargo, for the engine alone as WebAssembly. Where rustup cannot add
# that target, it uses conda-forge's Rust, which has it from 1.96 on.
wasm_cargo() {
    local target=wasm32-unknown-unknown rust=$PWD/target/tools/rust-wasm PATH=$PATH
    if [ -d "$rust" ] || ! rustup target add $target 2>/dev/null; then
        have micromamba || fail "cannot add the target $target, with rustup or micromamba"
        conda_install "$rust" --no-deps {rust,rust-std-x86_64-unknown-linux-gnu,rust-std-$target}=1.96.0
        PATH="$rust/bin:$PATH"
    fi
    cargo "$1" --locked --no-default-features --target $target --target-dir target/wasm "${@:2}"
}

# run_parts PREFIX PART...: calls PREFIX_PART for each, or for all of PARTS if none is named.
run_parts() {
    local prefix=$1 part
    shift
    [ $# -gt 0 ] || set -- "${PARTS[@]}"
    for part in "$@"; do
        [[ " ${PARTS[*]} " == *" $part "* ]] || fail "no part $part; there are: ${PARTS[*]}"
        step "$part, at $SECONDS s"
        "${prefix}_$part"
    done
    step "Done in $SECONDS s: $*"
}
