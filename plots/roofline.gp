# Each case's arithmetic rate against its declared operations per byte, under the measured ceilings.
set logscale xy
set lmargin at screen 0.12
set rmargin at screen 0.80
set xrange [intensity_low:intensity_high]
set yrange [rate_low:rate_high]
set xlabel "declared FLOP per byte"
set xtics ()
set for [i = 1:|intensity_at|] xtics add (intensity_text[i] intensity_at[i])
set ytics ()
set for [i = 1:|rate_at|] ytics add (rate_text[i] rate_at[i])
set key width key_slack(|names|)

# Both arrays of roofs start at the lowest. Each peak's name stands to its right, a line of text
# apart from the next: the names are first moved up, and then back down from the top.
lesser(a, b) = a < b ? a : b
line_height = 0.055
array heights[|peaks|]
do for [i = 1:|peaks|] {
    heights[i] = log(peaks[i] / rate_low) / log(rate_high / rate_low)
    if (i > 1) { heights[i] = -lesser(-heights[i], -heights[i - 1] - line_height) }
}
do for [i = 1:|peaks|] {
    heights[i] = lesser(heights[i], 1.05 - (|peaks| - i) * line_height)
    set label (10 + i) peak_names[i] at graph 1.025, graph heights[i] textcolor rgb "#333333" noenhanced
    set arrow (10 + i) from first peaks[i] / bandwidths[|bandwidths|], peaks[i] \
        to first intensity_high, peaks[i] nohead linecolor rgb "#555555" linewidth 1.5 back
    set arrow (30 + i) from first intensity_high, peaks[i] to graph 1.02, graph heights[i] \
        nohead linecolor rgb "#999999"
}

# The memory roofs lie close together, so they differ by their dashes, with a key above the chart.
# The SVG terminal starts a new dash pattern only when the width changes too.
dashes(i) = |bandwidths| + 1 - i
thickness(i) = 1.1 + 0.1 * i
do for [i = 1:|bandwidths|] {
    left = 0.26 * (i - 1)
    set arrow (50 + i) from graph left, 1.05 to graph left + 0.05, 1.05 nohead \
        linecolor rgb "#555555" linewidth thickness(i) dashtype dashes(i)
    set label (50 + i) bandwidth_names[i] at graph left + 0.06, 1.05 textcolor rgb "#333333" noenhanced
}

set samples 400
plot for [i = 1:|bandwidths|] (x * bandwidths[i] <= 1.02 * peaks[|peaks|] ? x * bandwidths[i] : NaN) \
         with lines linecolor rgb "#555555" linewidth thickness(i) dashtype dashes(i) notitle, \
     for [i = 1:|names|] $data index (i - 1) using 1:2 with points linecolor rgb color(i) \
         pointtype mark(i) pointsize 0.8 title names[i], \
     $data using 1:(if_warned($3, $2)) with points linestyle 9 notitle
