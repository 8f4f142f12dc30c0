#!/usr/bin/env bash
# Installs the wheel, and then the repository by its git URL, each in a new environment elsewhere.
set -euo pipefail
cd "$(dirname "$0")/.."
root=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

for source in "$root"/build/dist/shapewright-*.whl "git+file://$root"; do
  "$root/build/env/python/bin/python" -m venv --clear environment
  environment/bin/pip install --quiet "$source"
  environment/bin/shapewright bench "$root/examples/inception_v3.py" --shape data=1,3,299,299 --runs 1
  environment/bin/python -c 'import shapewright as mx
assert mx.nd.dot(mx.nd.ones((9, 8)), mx.nd.ones((8, 7))).sum().asscalar() == 9 * 8 * 7'
  if [[ $source != git+* ]]; then
    test -f environment/lib/*/site-packages/shapewright/_widget/shapewright.js
    # The CUDA module looks for NVIDIA's libraries only where pip puts them.
    readelf -d environment/lib/*/site-packages/shapewright/lib/shapewright/libshapewright_cuda.so |
      grep -E 'PATH.*\[(\$ORIGIN[^:]*/nvidia/[^:]*:?)+\]$'
  fi
  # What is installed carries what it links.
  if ldd environment/lib/*/site-packages/shapewright/{*.so,bin/*} | grep -F -e "$root" -e "not found"; then
    exit 1
  fi
done
