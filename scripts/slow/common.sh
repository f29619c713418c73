# shellcheck shell=bash
# What the slow checks share. Sourcing this file moves to the root of the checkout.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
source scripts/apt.sh

root=$PWD
work=$root/target/slow
oldest_rust=$(sed -n 's/^rust-version = "\(.*\)"$/\1/p' Cargo.toml)
mkdir -p "$work"

export CARGO_TARGET_DIR=$work/build CARGO_PROFILE_DEV_DEBUG=false
# Each check chooses its own instruction set.
unset RUSTFLAGS CARGO_ENCODED_RUSTFLAGS

fail() {
    echo "$0: $*" >&2
    exit 1
}

# need COMMAND PACKAGE...: installs the packages, unless the command is there.
need() {
    command -v "$1" >/dev/null || install_packages "${@:2}"
}

# use_conda_rust ADVICE: puts the oldest supported Rust first on the path, with ARM and WebAssembly.
use_conda_rust() {
    local prefix=$work/rust-$oldest_rust
    if [ ! -f "$prefix/complete" ]; then
        command -v micromamba >/dev/null ||
            fail "run '$1', or install micromamba, with which this script fetches a Rust of its own"
        rm -rf "$prefix"
        micromamba create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge \
            "rust=$oldest_rust" rust-std-aarch64-unknown-linux-gnu rust-std-wasm32-unknown-unknown
        touch "$prefix/complete"
    fi
    PATH=$prefix/bin:$PATH
}

# use_rust_for TARGET: keeps the user's Rust if it can build for the target.
use_rust_for() {
    [ -d "$(rustc --print target-libdir --target "$1")" ] || use_conda_rust "rustup target add $1"
}

# check_hashes PLATFORM COMMAND...: runs a build of tests/hashes, which must say that it ran on
# PLATFORM and print the committed hashes.
check_hashes() {
    local expected printed
    expected=$(cat tests/released/cases.values)
    printed=$("${@:2}") || fail "the program failed after printing: $(tail -n 3 <<<"$printed")"
    diff <(printf '%s\n' "$1" "$expected") - <<<"$printed" ||
        fail "the lines marked < were expected, and those marked > were printed"
    echo "$1: $(wc -l <<<"$expected") hashes match"
}

# Moves to an empty folder outside the checkout, which is removed on exit.
leave_checkout() {
    outside=$(mktemp -d)
    trap 'rm -rf "$outside"' EXIT
    cd "$outside"
}

# commit_working_tree FOLDER: makes a repository of one commit that holds the working tree, uncommitted
# changes included. Its dates are fixed, so that the same files give the same commit and cargo can
# keep its build.
commit_working_tree() (
    cd "$root"
    rm -rf "$1"
    git init --quiet --bare "$1"
    export GIT_DIR=$1 GIT_WORK_TREE=$root
    export GIT_{AUTHOR,COMMITTER}_{NAME=test,EMAIL=test,DATE=2000-01-01T00:00:00Z}
    git add --all
    git update-ref HEAD "$(git commit-tree --no-gpg-sign -m "Working tree" "$(git write-tree)")"
)

# Packages the published crates and unpacks them here, as a workspace in which they use each other.
# This takes the place of cargo's own verification, which caches a crate by its version, and so
# would test old code from the second run on.
unpack_crates() {
    local archive name
    rm -rf "$CARGO_TARGET_DIR/package"
    (cd "$root" && cargo package --quiet --locked --allow-dirty --no-verify --workspace \
        --exclude=noiseloom-{benches,hashes,c,python,js})
    printf '[workspace]\nmembers = ["crates/*"]\nresolver = "3"\n\n[patch.crates-io]\n' >Cargo.toml
    for archive in "$CARGO_TARGET_DIR"/package/*.crate; do
        name=$(basename "${archive%-[0-9]*}")
        mkdir -p "crates/$name"
        # Fresh times, or cargo would take the last run's build for this one's.
        tar --extract --touch --file "$archive" --directory "crates/$name" --strip-components 1
        [ "$name" = noiseloom-cli ] || echo "$name.path = \"crates/$name\"" >>Cargo.toml
    done
    cp "$root/Cargo.lock" .
}

# install_and_render STACK ARGUMENT...: installs the CLI here with these arguments, and tries it.
install_and_render() {
    CARGO_PROFILE_DEV_OPT_LEVEL=0 cargo install --locked --debug --root installed "${@:2}"
    local render=(installed/bin/noiseloom render "$1" --size 96x64 --step 40)
    "${render[@]}" --colormap terrain --shade -o picture.png
    "${render[@]}" -o simd.f32
    "${render[@]}" --backend scalar -o scalar.f32
    [ "$(od -An -j 12 -N 12 -t x1 picture.png | tr -d ' ')" = 494844520000006000000040 ] ||
        fail "the picture is not a PNG of 96x64"
    [ "$(od -An -v -w4 -t x4 simd.f32 | sort -u | wc -l)" -gt 6000 ] || fail "the values are not noise"
    cmp simd.f32 scalar.f32
    # Unoptimised, the largest kernels must still fit the stack of a thread of the pool.
    printf '%s\n' 'version = 1' 'output = "all"' '[nodes]' 'a = { type = "noise", basis = "cellular" }' \
        'b = { type = "noise", basis = "cellular", returns = "edge" }' 'c = { type = "fastnoise_lite", basis = "perlin" }' \
        'all = { type = "slope", source = "a + b + c" }' >slopes.toml
    installed/bin/noiseloom render slopes.toml --size 16x16x8 --threads 2 -o slopes.f32
    echo "The installed program rendered $(basename "$1")"
}
