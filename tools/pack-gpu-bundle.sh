#!/usr/bin/env bash
# Packs what tools/check-gpu.sh needs on a machine that has no package access.
set -euo pipefail
cd "$(dirname "$0")/.."
bundle=build/gpu-bundle
rm -rf $bundle
mkdir -p $bundle/{bin,lib} build/dist
cp build/bin/{shapewright,shapewright_tests} $bundle/bin
cp build/lib/shapewright/libshapewright_cuda.so $bundle/lib
ldd $bundle/bin/* | awk '$3 ~ "/build/env/native/" { print $3 }' | xargs -n 1 realpath -s | sort -u | xargs cp -t $bundle/lib
strip $bundle/{bin,lib}/*
cp -r --parents examples tests/script/transcripts tests/bench/{networks,against_pytorch.py,pytorch_peer.py} $bundle
cp tools/check-gpu.sh $bundle
tar -czf build/dist/gpu-bundle.tar.gz -C build gpu-bundle
bytes=$(wc -c <build/dist/gpu-bundle.tar.gz)
echo "build/dist/gpu-bundle.tar.gz has $bytes bytes"
((bytes < 50000000))
