# Time and speed-up along one axis, one line per variant, with 95% intervals.
if (x_is_log) { set logscale x }
set logscale y
set xrange [x_low:x_high]
set xlabel x_name noenhanced
set xtics ()
set for [i = 1:|x_at|] xtics add (x_text[i] x_at[i])
two_panels = baseline ne ""
dashes(i) = on_host[i] ? 2 : 1

set multiplot
unset key
set lmargin at screen 0.075
set rmargin at screen (two_panels ? 0.49 : 0.975)
set label 3 "time" at graph 0, graph 1 offset 0, 0.8
set yrange [time_low:time_high]
set ytics ()
set for [i = 1:|time_at|] ytics add (time_text[i] time_at[i])
plot for [i = 1:|names|] $data index (i - 1) using 1:2:3:4 with yerrorbars \
         linecolor rgb color(i) pointtype -1, \
     for [i = 1:|names|] $data index (i - 1) using 1:2 with linespoints linecolor rgb color(i) \
         linewidth 2 dashtype dashes(i) pointtype mark(i) pointsize 0.7, \
     $data using 1:(if_warned($8, $2)) with points linestyle 9

if (two_panels) {
    unset label
    set lmargin at screen 0.56
    set rmargin at screen 0.975
    set label 3 "speed-up over ".baseline at graph 0, graph 1 offset 0, 0.8 noenhanced
    set yrange [speedup_low:speedup_high]
    set ytics ()
    set for [i = 1:|speedup_at|] ytics add (speedup_text[i] speedup_at[i])
    plot for [i = 1:|names|] $data index (i - 1) using 1:5:6:7 with yerrorbars \
             linecolor rgb color(i) pointtype -1, \
         for [i = 1:|names|] $data index (i - 1) using 1:5 with linespoints \
             linecolor rgb color(i) linewidth 2 pointtype mark(i) pointsize 0.7, \
         $data using 1:(if_warned($8, $5)) with points linestyle 9
}

# The key gets a plot of its own, because gnuplot would wrap it to the width of one panel.
unset label
unset xlabel
unset tics
unset border
unset grid
set key width key_slack(|names|)
set lmargin at screen 0
set rmargin at screen 1
plot for [i = 1:|names|] keyentry with linespoints linecolor rgb color(i) linewidth 2 \
         dashtype dashes(i) pointtype mark(i) \
         pointsize 0.8 title names[i], NaN notitle
unset multiplot
unset key
