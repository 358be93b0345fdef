# What the scripts here share. Each takes the build folder first, and runs in a folder of its own.
# shellcheck shell=bash disable=SC2034
set -euo pipefail
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
root=$(cd "$here/../.." && pwd)
build=$(cd "$1" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
unset LD_LIBRARY_PATH JIBE_PLUGIN_PATH JIBE_TARGET

fail() {
    echo "line ${BASH_LINENO[-2]}: $*" >&2
    exit 1
}

# prints OUTPUT COMMAND...
prints() {
    local output
    output=$("${@:2}") || fail "${*:2} failed"
    [[ $output == "$1" ]] || fail "${*:2} printed '$output', not '$1'"
}

# refuses STATUS FRAGMENT COMMAND...
refuses() {
    local output status=0
    output=$("${@:3}" 2>&1) || status=$?
    [[ $status == "$1" && $output == *"$2"* ]] || fail "${*:3} gave $status and '$output'"
}
