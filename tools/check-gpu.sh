#!/usr/bin/env bash
# Runs the suite, compute-sanitizer and the benchmark on a GPU, and writes one report.
#
#   ./check-gpu.sh [REPORT [PART...]]      The parts are suite, sanitizer and benchmark.
#
# It needs no more than a driver and a `python3` with PyTorch for CUDA 13, whose libraries it uses
# where LD_LIBRARY_PATH has no others. BENCH_OPTIONS go to tests/bench/against_pytorch.py.
set -u
report=$(realpath "${1:-gpu-report.md}")
parts=${*:2}
cd "$(dirname "$0")"
logs=$(mktemp -d)
trap 'rm -r "$logs"' EXIT

wheels=$(python3 -c 'import nvidia; print(":".join(f"{p}/{d}/lib" for p in nvidia.__path__ for d in ("cu13", "cudnn")))')
export LD_LIBRARY_PATH=$PWD/lib:${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}$wheels

# sharded SECONDS FILTER [WRAPPER...]: compiling and reference loops take longer than the GPU does.
sharded() {
  local shards=$(($(nproc) < 12 ? $(nproc) : 12)) ids=() status=0
  for ((shard = 0; shard < shards; ++shard)); do
    GTEST_TOTAL_SHARDS=$shards GTEST_SHARD_INDEX=$shard timeout "$1" "${@:3}" bin/shapewright_tests \
      --gtest_filter="$2" >"$logs/$shard" 2>&1 &
    ids+=($!)
  done
  for shard in "${!ids[@]}"; do
    wait "${ids[shard]}" && continue
    echo "Shard $shard ended with status $?:"
    grep -vE '^\[(  *OK |-|=)|^$' "$logs/$shard" | grep -v -A0 -B1 '^\[ RUN' | head -n 150
    tail -n 2 "$logs/$shard"
    status=1
  done
  local passed skipped
  passed=$(cat "$logs"/* | grep -c '^\[  *OK \]')
  skipped=$(cat "$logs"/* | grep -cE '^\[  SKIPPED \].* ms\)')
  echo "$passed tests passed, and $skipped were skipped."
  cat "$logs"/* | grep -A1 ': Skipped$' | grep -vE ': Skipped$|^--' | sort -u
  cat "$logs"/* | grep -E 'SUMMARY' | sort | uniq -c
  rm "$logs"/*
  ((status == 0 && passed > 0))
}

suite() { sharded 120 '*cuda'; }

sanitizer() {
  # Two tests are left out: one fails to allocate on purpose, and one is far too large.
  local options=(--error-exitcode 9 --report-api-errors no)
  echo memcheck:
  sharded 120 '*cuda-*Gpu.SaysHow*:*Gpu.Counts*' compute-sanitizer "${options[@]}"
  local status=$?
  echo racecheck, on our own kernels:
  sharded 60 '*AlongAxisKernels.*cuda:*Kernels.*Batches*cuda:*Kernels.*Wide3x3*cuda' \
    compute-sanitizer "${options[@]}" --tool racecheck --kernel-name kns=shapewright && return $status
}

benchmark() {
  # shellcheck disable=SC2086
  timeout 420 python3 tests/bench/against_pytorch.py bin/shapewright ${BENCH_OPTIONS:-}
}

{
  failed=""
  echo "# $(nvidia-smi --query-gpu=name,driver_version --format=csv,noheader | head -n 1)"
  for part in ${parts:-suite sanitizer benchmark}; do
    printf '\n## %s\n\n' "$part"
    start=$SECONDS
    "$part" || failed+=" $part"
    printf '\nThat took %d s.\n' $((SECONDS - start))
  done
  printf '\nFailed parts:%s\n' "${failed:- none}"
  [[ -z $failed ]]
} 2>&1 | tee "$report"
exit "${PIPESTATUS[0]}"
