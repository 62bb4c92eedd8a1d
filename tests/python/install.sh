#!/usr/bin/env bash
# Installs the repository's latest commit with pip, from its git URL, and uses it outside the checkout.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/../../scripts/setup.sh"

set_up
install_packages git python3-venv
folder=$(mktemp -d)
trap 'rm -rf -- "$folder"' EXIT
cd "$folder"
python3 -m venv venv
CMAKE_ARGS=${cuda_options[*]} venv/bin/pip install --quiet numpy \
    "git+file://$root@$(git -C "$root" rev-parse HEAD)"

venv/bin/warpmark --version
venv/bin/warpmark run "$root/tests/python/scripts/on_numpy.py" 'scale/ok_*' --rounds 2 --out run
venv/bin/python -c 'import warpmark; assert {row["rounds"] for row in warpmark.load("run")} == {2}'

package=$(echo venv/lib/python*/site-packages/warpmark)
for name in cjson csv; do
    [[ $(ldd "$package/lib/libwarpmark.so") == *"warpmark/lib/lib$name.so"* ]] ||
        fail 1 "the package does not use its own lib$name"
    [[ -n $(ls "$package/licenses/$name") ]] || fail 1 "the package lacks the licence of lib$name"
done
