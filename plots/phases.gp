# One bar per variant, divided by phase or kernel. The hues are Paul Tol's muted set, which is
# colour-blind safe and distinct from the variants' colours.
array hues[9] = [0x332288, 0x88CCEE, 0x44AA99, 0xDDCC77, 0xCC6677, 0x117733, 0xAA4499, 0x999933, \
                 0x882255]
set lmargin at screen 0.15
set rmargin at screen 0.975
set tmargin 3.8
set bmargin 5.4 + (exists("key_rows") ? key_rows : 1)
set xrange [0:*]
set yrange [|bar_at| + 0.6:0.4]
set xlabel "time, ".unit
set ytics ()
set for [i = 1:|bar_at|] ytics add (bar_text[i] bar_at[i])
set grid noytics
set style fill solid noborder
edge(i) = column(i + 1) / unit_ns
plot for [i = 1:|parts|] $data using (edge(i)):1:(edge(i)):(edge(i + 1)):($1 - 0.32):($1 + 0.32) \
         with boxxyerror linecolor rgb hues[i] title parts[i]
