# shellcheck shell=bash disable=SC2034
# The packages and features of the tests. A script that gives cargo the same ones compiles nothing again.
tested=(--locked --workspace --all-features --exclude=noiseloom-{benches,python,js})
