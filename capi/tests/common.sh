# Sourced by the scripts beside it. They take the prefix of SPIRV-Tools 2026.4, and work in a scratch folder that has a
# copy of this one. They share the workspace's release build, or with PROFILE=debug its debug build.
set -Eeuo pipefail
khronos=$(realpath "$1")
checkout=$(realpath "$(dirname "$0")/../..")
target=$(realpath -m "${CARGO_TARGET_DIR:-$checkout/target}")
profile=${PROFILE:-release}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'echo "$0:$LINENO: failed: $BASH_COMMAND" >&2' ERR
cp -r "$checkout/capi/tests/." "$scratch"
cd "$scratch"

warnings=(-Wall -Wextra -Wpedantic -Werror)
exports() { nm --defined-only --extern-only --format=just-symbols "$@" | sort; }
memcheck() {
  valgrind --quiet --error-exitcode=1 --leak-check=full --errors-for-leak-kinds=definite,indirect \
    --show-leak-kinds=definite,indirect "$@"
}
# fails_with PATTERN COMMAND...
fails_with() {
  if "${@:2}" >failure.log 2>&1; then echo "this should have failed: ${*:2}" >&2 && return 1; fi
  grep -Eq -- "$1" failure.log || { cat failure.log >&2 && return 1; }
}
