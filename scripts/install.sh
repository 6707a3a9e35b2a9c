#!/bin/sh
# Installs this clone and a browser for a server, where every user can run them. Run it again to
# upgrade. Usage: install.sh FOLDER
set -eu
folder=${1:?name the folder to install in, such as /opt/topkcrawl}
clone=$(cd "$(dirname "$0")/.." && pwd)
umask 022

"${PYTHON:-python3}" -m venv "$folder"
rm -rf "$clone/build"  # it would bring back the files of an earlier release
"$folder/bin/pip" install --quiet --disable-pip-version-check --no-cache-dir \
    --constraint "$clone/constraints.txt" "${clone}[cluster,export,mcp,semantic]"
# With 0, Playwright keeps its browser beside its code, and not in this user's home.
PLAYWRIGHT_BROWSERS_PATH=0 sh "$clone/scripts/install-browser.sh" "$folder/bin/python"
