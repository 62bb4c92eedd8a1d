#!/usr/bin/env bash
# Measures --explain: the figures on causes in docs/accuracy.md and docs/suites.
#
# Usage: benchmarks/explain.sh PROGRAMS OUT [score|ncu|suites]...
#
# PROGRAMS is a build made by scripts/test, or a bundle of bench_causes and warpmark.
set -euo pipefail

causes=$(dirname "$(realpath "${BASH_SOURCE[0]}")")/causes
programs=$(realpath "$1")
program=$programs/bench_causes
mkdir -p "$2"
cd "$2"
shift 2

few=(transpose springs dot_product)

seconds_of() {
    local start=$EPOCHREALTIME
    "$@" >>log 2>&1
    awk -v start="$start" -v end="$EPOCHREALTIME" 'BEGIN { printf "%.2f", end - start }'
}

# count NAME [GLOB...] times a run, and then its counting alone.
count() {
    local seconds cases
    "$program" run --require-gpu --no-charts --out "$@" >>log 2>&1
    seconds=$(seconds_of "$program" run --require-gpu --no-charts --resume --explain --out "$1")
    cases=$(($(wc -l <"$1/timings.csv") - 1))
    echo "counting $cases cases: $seconds s"
}

measure_score() {
    count pairs
    "$causes/score.sh" "$causes/expected.csv" pairs/causes.csv
    echo "held out:"
    "$causes/score.sh" "$causes/held_out/expected.csv" pairs/causes.csv
}

measure_ncu() {
    count few "${few[@]}"
    echo "ncu --set full, on the same cases: $(seconds_of "$program" profile "${few[@]}" --tool ncu --out ncu -- --set full) s"
}

measure_suites() {
    "$programs/warpmark" run --preset "$causes/../reasons.json" --explain --require-gpu --no-charts \
        --rounds 3 --out suites 2>>log
}

for part in "$@"; do
    echo "== $part"
    "measure_$part"
done
