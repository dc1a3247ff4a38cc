#!/bin/sh
# Makes a fresh clone ready to run and to test. Any arguments go to `npm ci`.
set -eu

missing=
command -v tmux >/dev/null || missing="$missing tmux"
command -v git >/dev/null || missing="$missing git"
command -v ps >/dev/null || missing="$missing procps"

if [ -n "$missing" ]; then
  echo "Installing$missing"
  if command -v apt-get >/dev/null; then
    [ "$(id -u)" = 0 ] && sudo= || sudo=sudo
    $sudo apt-get update -qq
    $sudo apt-get install -y -qq --no-install-recommends $missing
  elif command -v brew >/dev/null; then
    brew install $missing
  else
    echo "There is no apt-get or brew here. Install$missing with your package manager, and run this again." >&2
    exit 1
  fi
fi

npm ci "$@"
