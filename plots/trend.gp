# One case's time by commit, with its levels, and the first commit and size of each change.
set logscale y
set yrange [time_low:time_high]
set ytics ()
set for [i = 1:|time_at|] ytics add (time_text[i] time_at[i])
set xrange [-1:commits]
set xtics ()
set for [i = 1:|commit_at|] xtics add (commit_text[i] commit_at[i])
set xlabel "commit"
set lmargin at screen 0.09
set rmargin at screen 0.96
set tmargin 6.6
do for [i = 1:mark_count] {
    rise = 0.03 + 0.055 * ((i - 1) % 3)
    set arrow from mark_at[i], graph 0 to mark_at[i], graph 1 + rise nohead dashtype 2 \
        linecolor rgb "#D55E00"
    if (mark_at[i] > 0.8 * commits) {
        set label mark_text[i] at mark_at[i], graph 1 + rise right offset -0.4, 0 noenhanced
    } else {
        set label mark_text[i] at mark_at[i], graph 1 + rise left offset 0.4, 0 noenhanced
    }
}
plot $data using 1:2 with points pointtype 7 pointsize 0.4 linecolor rgb "#56B4E9" title "time", \
     $data using 1:3 with lines linewidth 2 linecolor rgb "#0072B2" title "level"
