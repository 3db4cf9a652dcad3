#!/usr/bin/env bash
# Runs the review. Inputs arrive as variables, so none of them is ever read as shell.
set -uo pipefail

arguments=()
case "$FAIL_ON" in
  never | certain) arguments+=(--strict=false) ;;
  likely) arguments+=(--strict) ;;
  *)
    echo "::error::fail-on must be never, certain or likely"
    exit 2
    ;;
esac
[ -z "${SARIF:-}" ] || arguments+=("--sarif=$SARIF")
[ -z "${SENSITIVITY:-}" ] || arguments+=("--sensitivity=$SENSITIVITY")

"$DOCMEND_BINARY" review ${arguments[@]+"${arguments[@]}"}
status=$?
if [ "$status" -eq 1 ] && [ "$FAIL_ON" = never ]; then
  exit 0
fi
exit "$status"
