# Sourced by the other scripts. `prepare EXTRAS` installs the checkout into .venv, unless it is there already.
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

install_with() {
  (cd "$root" && "$bin/python" -m pip install --quiet --disable-pip-version-check -e ".[$1]" >&2)
}

prepare() {
  local extras=$1 stamp="$root/.venv/installed-$1"
  [ -d "$root/.venv" ] || (cd "$root" && "${PYTHON:-python3}" -m venv .venv)
  bin="$root/.venv/bin"
  [ -d "$bin" ] || bin="$root/.venv/Scripts"
  if ! cmp -s "$root/pyproject.toml" "$stamp"; then
    echo "Installing lsp-search into .venv…" >&2
    # The model's runtime has no wheel for some systems, and everything else works without it.
    install_with "$extras" || install_with "${extras/semantic,/}"
    "$bin/python" -m compileall -q "$root/lsp_search"
    cp "$root/pyproject.toml" "$stamp"
  fi
}
