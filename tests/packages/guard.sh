#!/bin/sh
# guard.sh [RUNNER...] PROGRAM has that canary install itself in this HOME, and catch a dropped token through the
# command that it wrote. A runner is an emulator or a chroot, through which every start of canary goes.
set -eu
runner=
while [ $# -gt 1 ]; do runner="$runner '$1'" && shift; done
eval "$runner"' "$1" install --yes' >/dev/null
printf 'sinks.desktop.enabled = false\n' >"$HOME/.claude/canary.toml"
command=$(sed -n 's/.*"command": "\(.*\)",/\1/p' "$HOME/.claude/settings.json" | head -n 1)
hook() {
  printf '{"session_id": "s", "transcript_path": "%s/s.jsonl", "hook_event_name": %s}' "$HOME" "$1" |
    sh -c "$runner $command"
}
hook '"SessionStart"' | grep -q 'Canary rule'
hook '"Stop", "last_assistant_message": "Done."' | grep -q 'token is missing'
# The demo starts canary by itself, and so without the runner.
[ -n "$runner" ] || "$1" demo >/dev/null
echo "$1 guards a session."
