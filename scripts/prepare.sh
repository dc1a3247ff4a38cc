#!/bin/sh
# npm's `prepare`. It is shell because it can run before any dependency is installed.
set -eu

# To prepare a git URL, npm runs itself in a temporary clone and passes --global on. Without
# --install-links that links the clone, which is then deleted, in place of the package.
if [ -n "${_PACOTE_NO_PREPARE_-}" ] && [ "${npm_config_global-}" = true ] && [ "${npm_config_install_links-}" != true ]; then
  echo 'To install readback globally from git, add a flag: npm install -g --install-links URL' >&2
  exit 1
fi

[ -d node_modules/tsx ] || npm ci --global=false --include=dev --ignore-scripts
npm run build
