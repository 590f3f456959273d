#!/bin/sh
# The Claude Code plugin runs canary through this. The npm package brings the program; a clone needs it installed.
root=${0%/hooks/*}
for program in "$root"/node_modules/@*/*/bin/canary "$HOME/.local/libexec/canary/current/bin/canary"; do
  [ -x "$program" ] && exec "$program" "$@"
done
for program in "$(command -v canary)" "$HOME/.local/bin/canary" /usr/local/bin/canary /opt/homebrew/bin/canary; do
  [ -x "$program" ] && exec "$program" "$@"
done

if [ -e "$root/package.json" ]; then
  remedy="npm brought none for this system. Install the plugin again, or run scripts/install in a clone of canary."
else
  remedy="To get it, run: $root/scripts/install"
fi
advice="The canary program is not installed, so nothing is being checked. $remedy"
if [ "$1" != hook ]; then
  printf '%s\n' "$advice"
  exit 0
fi

# Once, and only where a person will see it.
case $CLAUDE_CODE_ENTRYPOINT in sdk*) exit 0 ;; esac
grep -Eq '"hook_event_name": ?"(SessionStart|UserPromptSubmit)"' || exit 0
folder=${CLAUDE_PLUGIN_DATA:-${CLAUDE_CONFIG_DIR:-$HOME/.claude}/canary}
umask 077
{ mkdir -p "$folder" && mkdir "$folder/told-to-install"; } 2>/dev/null || exit 0
printf '{"systemMessage": "canary: %s"}\n' "$(printf %s "$advice" | tr -d '[:cntrl:]' | sed 's/["\\]/\\&/g')"
