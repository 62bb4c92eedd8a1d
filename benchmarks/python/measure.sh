#!/usr/bin/env bash
# Measures the Python package: its times beside those from C, do_bench and Nsight, and its rounds.
#
# Usage: benchmarks/python/measure.sh PROGRAMS OUT [from_c|timers|nsys|rounds|imports]...
#
# PROGRAMS is a build made by scripts/test, or a bundle of bench_scale. python3 needs warpmark,
# PyTorch, Triton and CuPy, or for `imports` only NumPy and no GPU. NSYS may name Nsight Systems.
set -euo pipefail

here=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
programs=$(realpath "$1")
mkdir -p "$2"
cd "$2"
shift 2

run=(run --require-gpu --no-charts)

measure_from_c() {
    for cache in cold hot; do
        "$programs/bench_scale" "${run[@]}" --cache $cache --rounds 3 --out "c-$cache"
        python3 "$here/scale.py" "${run[@]}" --cache $cache --rounds 3 --out "python-$cache"
    done
    python3 "$here/scale.py" means {c,python}-{cold,hot}
}

measure_timers() {
    python3 "$here/timers.py" "${run[@]}" --rounds 3 --out timers
    python3 "$here/timers.py" do_bench
}

measure_nsys() {
    "${NSYS:-nsys}" profile -t cuda -s none --cpuctxsw=none -o timers \
        python3 "$here/timers.py" "${run[@]}" --rounds 1 --in-process --out profiled >/dev/null
    "${NSYS:-nsys}" stats -r cuda_gpu_kern_sum -f csv timers.nsys-rep
}

measure_rounds() {
    for i in $(seq "${RUNS:-8}"); do
        python3 "$here/twelve.py" timed "twelve-$i" | tail -n 1 &
    done
    wait
    python3 "$here/twelve.py" coverage twelve-*
}

# A race of one script against itself, so every `slower` or `faster` is false.
measure_imports() {
    local races=${RUNS:-60} repeated=0 wrong=0
    for i in $(seq "$races"); do
        python3 -m warpmark ab "$here/host.py" "$here/host.py" --out "race-$i" &>/dev/null || (($? == 1))
        grep -q "imported the scripts anew" "race-$i/race.json" && ((++repeated))
        grep -Eq ",(slower|faster)," "race-$i/comparison.csv" && ((++wrong))
    done
    echo "$races races: $repeated confirmed again, $wrong with a false verdict"
}

for part in "$@"; do
    echo "== $part"
    "measure_$part"
done
