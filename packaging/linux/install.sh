#!/bin/sh
# Puts CMIG Studio in this user's application menu, and has it open project.cmig files.
#   install.sh [PROGRAM]    by default the bundle that holds this folder, or else cmig-studio on the path
set -eu
here=$(dirname "$0")
share=${XDG_DATA_HOME:-$HOME/.local/share}
program=${1:-$(command -v "$here/../cmig-studio" || command -v cmig-studio || true)}
if [ ! -f "$program" ]; then
    echo "Name the program: $0 /path/to/cmig-studio" >&2
    exit 1
fi

install -Dm644 "$here/cmig-studio.svg" "$share/icons/hicolor/scalable/apps/cmig-studio.svg"
install -Dm644 "$here/cmig-studio.xml" "$share/mime/packages/cmig-studio.xml"
mkdir -p "$share/applications"
{
    grep -v '^Exec=' "$here/cmig-studio.desktop"
    printf 'Exec="%s" open %%f\n' "$(realpath -s "$program" | sed 's/\\/\\\\\\\\/g; s/["`$]/\\\\&/g; s/%/%%/g')"
} > "$share/applications/cmig-studio.desktop"
update-mime-database "$share/mime"
if command -v update-desktop-database > /dev/null; then
    update-desktop-database "$share/applications"
fi
