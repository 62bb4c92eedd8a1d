/* The variants' colours, in charts and in NVTX ranges: grey for the host, then Okabe and Ito's
 * colour-blind-safe set, with its yellow last because it is faint on white. */
#ifndef SUPPORT_PALETTE_H
#define SUPPORT_PALETTE_H

#include <stdint.h>

enum { HOST_COLOR = 0, PALETTE_HUES = 8 };

/* As 0xRRGGBB. Hues repeat after PALETTE_HUES. */
static inline uint32_t palette_rgb(int color) {
    static const uint32_t hues[PALETTE_HUES] = {0x0072B2, 0xE69F00, 0xD55E00, 0x009E73,
                                                0xCC79A7, 0x56B4E9, 0x000000, 0xF0E442};
    return color <= HOST_COLOR ? 0x999999 : hues[(color - 1) % PALETTE_HUES];
}

#endif
