# Sourced by ./run and ./check: installs Hitherto into .venv unless that is up to date.
# Expects $root and $extras. Prints only to stderr, since `./run mcp` speaks on stdout.
venv="$root/.venv"
bin="$venv/bin"
case "$(uname -s)" in MINGW* | MSYS* | CYGWIN*) bin="$venv/Scripts" ;; esac
wanted="$(cat "$root/pyproject.toml" "$root/constraints.txt" | cksum) $root"
stamp="$venv/installed$extras"

if [ "$(cat "$stamp" 2>/dev/null)" != "$wanted" ]; then
    python=
    for candidate in python3 python3.13 python3.12 python3.11 python3.14 python; do
        if "$candidate" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            python=$candidate
            break
        fi
    done
    if [ -z "$python" ]; then
        echo "Hitherto needs Python 3.11 or newer. Install it from python.org, then run this again." >&2
        exit 1
    fi
    echo "Setting up Hitherto in .venv. This takes a minute, once." >&2
    if ! "$python" -m venv "$venv" >&2; then
        echo "Python cannot make an environment. On Debian or Ubuntu, run: sudo apt install python3-venv" >&2
        exit 1
    fi
    if ! (cd "$root" && "$bin/python" -m pip install --quiet --disable-pip-version-check \
        --constraint constraints.txt --editable ".$extras") >&2 </dev/null; then
        echo "The installation failed, as shown above. It needs a network connection. Run this again to retry." >&2
        exit 1
    fi
    "$bin/python" -m hitherto_desktop.qt_libraries >&2
    echo "$wanted" | tee "$stamp" >"$venv/installed"
fi
