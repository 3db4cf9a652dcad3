#!/usr/bin/env bash
# Installs the release that matches this copy of the Action, or builds that copy where there is none.
set -euo pipefail

source=$(cd "$(dirname "$0")/.." && pwd)
version=$(sed -n 's/^version = "\(.*\)"$/\1/p' "$source/Cargo.toml" | head -n 1)
root="$RUNNER_TEMP/docmend"
case "$RUNNER_OS-$RUNNER_ARCH" in
  Linux-X64) target=x86_64-unknown-linux-gnu ;;
  Linux-ARM64) target=aarch64-unknown-linux-gnu ;;
  macOS-X64) target=x86_64-apple-darwin ;;
  macOS-ARM64) target=aarch64-apple-darwin ;;
  Windows-X64) target=x86_64-pc-windows-msvc ;;
  *) target=none ;;
esac
archive="docmend-$target.tar.gz"
mkdir -p "$root/bin"

download() {
  curl --fail --silent --location --retry 3 --output "$root/$1" "$RELEASES/v$version/$1"
}

if download "$archive"; then
  digest=$(cd "$root" && { sha256sum "$archive" 2>/dev/null || shasum -a 256 "$archive"; })
  if ! download "$archive.sha256" || [ "${digest:0:64}" != "$(head -c 64 "$root/$archive.sha256")" ]; then
    echo "::error::$archive has no checksum, or not the one that was published"
    exit 1
  fi
  (cd "$root/bin" && tar xzf "../$archive")
else
  echo "There is no release $version for this runner, so docmend is built from source."
  cargo install --locked --path "$source" --root "$root"
fi
echo "binary=$root/bin/docmend" >> "$GITHUB_OUTPUT"
