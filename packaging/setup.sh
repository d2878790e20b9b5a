# shellcheck shell=sh disable=SC2154
# Sourced by ./run and ./check: installs Hitherto into .venv unless that is up to date.
# Expects $root and $extras. Prints only to stderr, since `./run mcp` speaks on stdout.
venv="$root/.venv"
bin="$venv/bin"
case "$(uname -s)" in MINGW* | MSYS* | CYGWIN*) bin="$venv/Scripts" ;; esac
wanted="$(cat "$root/pyproject.toml" "$root/constraints.txt" | cksum) $root"
stamp="$venv/installed$extras"

# The pinned versions have wheels for these Pythons.
fits() {
    "$1" -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 15))' </dev/null >/dev/null 2>&1
}

make_environment() {
    for python in python3 python3.14 python3.13 python3.12 python3.11 python py; do
        if fits "$python"; then
            "$python" -m venv --clear "$venv" >&2 && return
            echo "Python cannot make an environment. On Debian or Ubuntu, run: sudo apt install python3-venv" >&2
            exit 1
        fi
    done
    echo "Hitherto needs Python 3.11 to 3.14. Install one from python.org, then run this again." >&2
    exit 1
}

if [ "$(cat "$stamp" 2>/dev/null)" != "$wanted" ] || [ ! -x "$bin/python" ]; then
    echo "Setting up Hitherto in .venv. This takes a minute or two, once." >&2
    # An environment survives neither a move nor the loss of its Python.
    made_in=$(cut -d ' ' -f 3- "$venv/installed" 2>/dev/null) || made_in=$root
    if [ "$made_in" != "$root" ] || ! "$bin/python" -c 'import pip' 2>/dev/null; then
        make_environment
    fi
    if ! (cd "$root" && "$bin/python" -m pip install --quiet --disable-pip-version-check \
        --constraint constraints.txt --editable ".$extras") >&2 </dev/null; then
        echo "The installation failed, as shown above. It needs a network connection, and a system that docs/install.md lists." >&2
        exit 1
    fi
    # pip leaves an editable install uncompiled, and under PYTHONDONTWRITEBYTECODE every start would pay.
    "$bin/python" -m compileall -q "$root/core/hitherto" "$root/sync" "$root/desktop" >&2 || true
    "$bin/python" -m hitherto_desktop.qt_libraries >&2
    echo "$wanted" | tee "$stamp" >"$venv/installed"
fi
