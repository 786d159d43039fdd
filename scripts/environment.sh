# Sourced by the other scripts. `prepare EXTRAS` installs the checkout into .venv, unless it is there already.
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

prepare() {
  local extras=$1 stamp="$root/.venv/installed-${1:-plain}"
  [ -d "$root/.venv" ] || (cd "$root" && "${PYTHON:-python3}" -m venv .venv)
  bin="$root/.venv/bin"
  [ -d "$bin" ] || bin="$root/.venv/Scripts"
  if ! cmp -s "$root/pyproject.toml" "$stamp"; then
    echo "Installing lsp-search into .venv…" >&2
    (cd "$root" && "$bin/python" -m pip install --quiet --disable-pip-version-check -e ".${extras:+[$extras]}" >&2)
    "$bin/python" -m compileall -q "$root/lsp_search"
    cp "$root/pyproject.toml" "$stamp"
  fi
}
