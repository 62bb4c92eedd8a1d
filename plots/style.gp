# What all charts share. Load a chart's data first, then this, then the chart's own script:
#
#   gnuplot -e "set terminal svg size 960,440 noenhanced; set output 'chart.svg'" \
#       RUN/charts/data/NAME.gp plots/style.gp plots/sweep.gp
set encoding utf8
set border 3 linecolor rgb "#555555"
set tics nomirror out scale 0.5,0 textcolor rgb "#333333"
set grid xtics ytics linetype 1 linewidth 0.6 linecolor rgb "#e4e4e4"
set errorbars 0.6
set label 1 heading at screen 0.015, screen 1 offset 0, -1.1 font ",15" noenhanced
set label 2 caption at screen 0.015, screen 1 offset 0, -2.3 textcolor rgb "#595959" noenhanced
set key at screen 0.5, screen 0.005 center bottom horizontal Left reverse samplen 2 width 1 noenhanced
# gnuplot overestimates the width of names, which would wrap a key with many entries.
key_slack(count) = count > 4 ? -2 : 1
set tmargin 4.6
set bmargin 5.4

# Markers differ as well as colours, for print and for colour-blind readers.
array marks[7] = [6, 7, 5, 9, 13, 11, 15]
mark(i) = marks[int(shapes[i]) % 7 + 1]
color(i) = int(colors[i])

# The circle around a case that has a warning.
set style line 9 linecolor rgb "#1c1c1c" linewidth 1.2 pointtype 6 pointsize 1.7
if_warned(warned, value) = warned > 0 ? value : NaN
