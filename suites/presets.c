/* The built-in presets. The build turns each file of presets/ into a string. */
#include <warpmark/warpmark.h>

#include "presets.h"

WM_PRESET(quick, PRESET_QUICK);
WM_PRESET(full, PRESET_FULL);
WM_PRESET(targets, PRESET_TARGETS);
