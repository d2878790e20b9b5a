#!/bin/sh
# Puts Hitherto in the applications menu and in ~/.local/bin. It goes on running from this folder.
# `install.sh --remove` takes both out again, and leaves your memories.
set -eu
here=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)
share=${XDG_DATA_HOME:-$HOME/.local/share}
entry=$share/applications/hitherto.desktop
link=$HOME/.local/bin/hitherto

case "${1:-}" in
--remove)
    rm -f "$entry" "$share"/icons/hicolor/*/apps/hitherto.png "$share"/icons/hicolor/*/apps/hitherto.svg
    if [ "$(readlink "$link")" = "$here/hitherto" ]; then rm "$link"; fi
    echo "Removed. You can delete $here."
    ;;
'')
    mkdir -p "$share/applications" "$share/icons" "${link%/*}"
    cp -R "$here/icons/." "$share/icons"
    # A desktop entry escapes once for the argument and once more for the file.
    program=$(printf '%s' "$here/hitherto-window" | sed 's/["`$\\]/\\&/g; s/\\/\\\\/g; s/%/%%/g')
    {
        grep -v '^Exec=' "$here/hitherto.desktop"
        printf 'Exec="%s"\n' "$program"
    } >"$entry"
    ln -sf "$here/hitherto" "$link"
    echo "Hitherto is in the applications menu, and the command is $link. Keep $here where it is."
    ;;
*)
    echo "Usage: install.sh [--remove]" >&2
    exit 2
    ;;
esac
