# Time and speed-up at points that share no sweep: one row per point, one marker per variant, and
# no lines.
set logscale x
set yrange [|point_at| + 0.5:0.5]
set ytics ()
set for [i = 1:|point_at|] ytics add (point_text[i] point_at[i])
set bmargin 4.4
two_panels = baseline ne ""
left = 0.03 + 0.0068 * (point_width < 88 ? point_width : 88)
middle = left + 0.58 * (0.975 - left)
row(y, i) = y + 0.6 * ((i - 0.5) / |names| - 0.5)
# Labels need more room along the bottom than along the side.
every(count, most) = (count + most - 1) / most

set multiplot
unset key
set lmargin at screen left
set rmargin at screen (two_panels ? middle - 0.02 : 0.975)
set label 3 "time" at graph 0, graph 1 offset 0, 0.8
set xrange [time_low:time_high]
set xtics ()
set for [i = 1:|time_at|:every(|time_at|, 5)] xtics add (time_text[i] time_at[i])
plot for [i = 1:|names|] $data index (i - 1) using 2:(row($1, i)):3:4 with xerrorbars \
         linecolor rgb color(i) pointtype -1, \
     for [i = 1:|names|] $data index (i - 1) using 2:(row($1, i)) with points \
         linecolor rgb color(i) pointtype mark(i) pointsize 0.8, \
     for [i = 1:|names|] $data index (i - 1) using (if_warned($8, $2)):(row($1, i)) \
         with points linestyle 9

if (two_panels) {
    unset label
    set lmargin at screen middle + 0.02
    set rmargin at screen 0.975
    set label 3 "speed-up over ".baseline at graph 0, graph 1 offset 0, 0.8 noenhanced
    set ytics ()
    set for [i = 1:|point_at|] ytics add ("" point_at[i])
    set xrange [speedup_low:speedup_high]
    set xtics ()
    set for [i = 1:|speedup_at|:every(|speedup_at|, 5)] xtics add (speedup_text[i] speedup_at[i])
    plot for [i = 1:|names|] $data index (i - 1) using 5:(row($1, i)):6:7 with xerrorbars \
             linecolor rgb color(i) pointtype -1, \
         for [i = 1:|names|] $data index (i - 1) using 5:(row($1, i)) with points \
             linecolor rgb color(i) pointtype mark(i) pointsize 0.8, \
         for [i = 1:|names|] $data index (i - 1) using (if_warned($8, $5)):(row($1, i)) \
             with points linestyle 9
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
plot for [i = 1:|names|] keyentry with points linecolor rgb color(i) pointtype mark(i) \
         pointsize 0.8 title names[i], NaN notitle
unset multiplot
unset key
