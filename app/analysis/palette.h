// The colours of blocks, warps, threads and values, the same in the window and the terminal.
#pragma once

#include "recording/geometry.h"

namespace ww {

struct Rgb {
    u8 r = 0, g = 0, b = 0;
    /// Whether dark text reads better on it than light.
    bool is_light() const { return 299 * r + 587 * g + 114 * b > 118'000; }
};

enum class ColourBy : u8 { Block, Warp, Thread, Value, Reads, Chunk, CacheLine, Instruction };

/// Six of Okabe and Ito's hues, which people with the common kinds of colour blindness can tell
/// apart. They repeat, and each comes light and dark.
constexpr u32 kHues = 6;
Rgb hue(u32 number, bool dark = false);

/// Neighbours in the grid differ. By warp, a block keeps its hue and its warps alternate in shade;
/// with one block only, they take the hues.
Rgb colour_of(const Geometry& geometry, ThreadId thread, ColourBy by);

/// From dark blue at 0 to yellow at 1, rising in lightness.
Rgb ramp(double position);

}  // namespace ww
