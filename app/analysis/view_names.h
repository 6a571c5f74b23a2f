// What lessons, bookmarks and the command line call the ways to draw a run. Each list is in the
// order of its enumeration.
#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <string_view>

namespace ww {

inline constexpr std::array kViewNames{"mapping", "warps",    "memory", "schedule",
                                       "host",    "timeline", "chart",  "speed"};
/// What `warps` is also called, since on the CPU it shows vector lanes.
inline constexpr const char* kLanesView = "lanes";
inline constexpr std::array kLayoutNames{"cells", "flat", "volume"};
inline constexpr std::array kColourNames{"block", "warp",  "thread",     "value",
                                         "reads", "chunk", "cache-line", "instruction"};
inline constexpr std::array kGrainNames{"line", "warp", "block"};
/// Those of the Speed view, which has no enumeration.
inline constexpr std::array kChartNames{"bars",   "copies",   "lines",
                                        "totals", "roofline", "counters"};

/// False, and no change, if no choice has this name.
template <class Choice>
bool choose_among(std::span<const char* const> names, std::string_view name, Choice& choice) {
    const auto found = std::ranges::find(names, name);
    if (found != names.end()) choice = static_cast<Choice>(found - names.begin());
    return found != names.end();
}

}  // namespace ww
