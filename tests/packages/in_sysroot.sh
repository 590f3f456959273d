#!/bin/sh
# in_sysroot.sh SYSROOT COMMAND... runs a command with only that sysroot's libraries. It still sees this HOME.
set -eu
# shellcheck disable=SC2016 # The inner shell fills these in.
exec unshare --map-root-user --mount sh -ec '
  root=$(mktemp -d "$HOME/root.XXXXXX") && mount -t tmpfs tmpfs "$root"
  mkdir -p "$root/lib64" "$root/proc" "$root/dev" "$root$HOME"
  mount --bind "$1/lib64" "$root/lib64" && mount --bind "$HOME" "$root$HOME"
  mount --rbind /proc "$root/proc" && mount --rbind /dev "$root/dev"
  shift && exec chroot "$root" "$@"' sh "$@"
