# A panel for each parameter: every trial's time at its value. The trials that differ from the best
# in that parameter alone stand out, since only those isolate its effect.
rows = (|parameters| + columns - 1) / columns
height = 110.0 + 230 * rows
width = 0.9 / columns
panel_top(i) = 1 - (84 + 230 * ((i - 1) / columns)) / height
panel_left(i) = 0.09 + width * ((i - 1) % columns)
place(i) = column(5 + i)
set logscale y
set yrange [time_low:time_high]
set grid noxtics
set style line 1 linecolor rgb "#b4b4b4" pointtype 7 pointsize 0.3
set style line 2 linecolor rgb "#0072B2" pointtype 7 pointsize 0.7
set style line 3 linecolor rgb "#D55E00" pointtype 13 pointsize 1.2
set style line 4 linecolor rgb "#000000" pointtype 4 pointsize 1.1 linewidth 1.3

set multiplot
unset key
do for [i = 1:|parameters|] {
    set lmargin at screen panel_left(i)
    set rmargin at screen panel_left(i) + width - 0.02
    set tmargin at screen panel_top(i)
    set bmargin at screen panel_top(i) - 174 / height
    set label 3 parameters[i] at graph 0, graph 1 offset 0.3, 0.7 noenhanced
    set xrange [0.4:value_counts[i] + 0.6]
    set xtics () font ",10" offset 0, 0.4
    set for [t = first_tic[i]:first_tic[i + 1] - 1] xtics add (value_text[t] value_at[t])
    set ytics () font ",10"
    set for [t = 1:|time_at|] ytics add ((i - 1) % columns == 0 ? time_text[t] : "" time_at[t])
    plot $data using (place(i) + $2):($3 == 0 && $5 != i ? $1 : NaN) with points linestyle 1, \
         $data using (place(i)):($5 == i ? $1 : NaN) with points linestyle 2, \
         $data using (place(i)):($3 == 1 ? $1 : NaN) with points linestyle 3, \
         $data using (place(i)):($4 == 1 ? $1 : NaN) with points linestyle 4
    unset label
}

# The key gets a plot of its own, because gnuplot would wrap it to the width of one panel.
unset tics
unset border
unset grid
set key width -2
set lmargin at screen 0
set rmargin at screen 1
plot keyentry with points linestyle 3 title "best", \
     keyentry with points linestyle 4 title "default", \
     keyentry with points linestyle 2 title "only this differs", \
     keyentry with points linestyle 1 title "other trials", NaN notitle
unset multiplot
unset key
