#!/usr/bin/env bash
# Scores the causes that warpmark gave for the pairs of this folder.
#
# Usage: benchmarks/causes/score.sh EXPECTED.csv CAUSES.csv
#
# A first cause is right if it is the planted one, or either of two. A pair with none must have no
# row. A line is right if the planted cause is given at one of the expected lines.
set -euo pipefail

awk -F , '
    FNR == 1 { next }
    NR == FNR { suites[++pairs] = $1; cause[$1] = $4; second[$1] = $5; file[$1] = $6; lines[$1] = $7; next }
    {
        suite = $1
        sub(/\/.*/, "", suite)
        name = $5
        sub(/.*\//, "", name)
        if ($3 == 1) first[suite] = $4
        if ($4 == cause[suite]) place[suite] = name ":" $6
        if ($4 == cause[suite] && name == file[suite] && index(" " lines[suite] " ", " " $6 " ")) located[suite] = 1
    }
    END {
        for (i = 1; i <= pairs; i++) {
            suite = suites[i]
            given = suite in first ? first[suite] : "none"
            if (given == cause[suite] || given == second[suite]) right++
            else print suite ": " given " for " cause[suite]
            if (lines[suite] == "") continue
            with_line++
            if (suite in located) right_lines++
            else print suite ": line " (suite in place ? place[suite] : "none") " for " lines[suite]
        }
        printf "first cause: %d of %d; line: %d of %d\n", right, pairs, right_lines, with_line
    }' "$1" "$2"
