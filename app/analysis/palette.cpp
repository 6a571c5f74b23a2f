#include "analysis/palette.h"

#include <array>

namespace ww {
namespace {

Rgb mixed(Rgb from, Rgb to, double share) {
    const auto channel = [&](u8 a, u8 b) { return static_cast<u8>(a + (b - a) * share); };
    return {channel(from.r, to.r), channel(from.g, to.g), channel(from.b, to.b)};
}

/// A number that differs between neighbours along every side.
u32 spread(Dim3 extent, u64 index) {
    if (extent.rank() == 1 || extent.count() <= kHues) return static_cast<u32>(index);
    const Dim3 at = extent.position(index);
    if (extent.x == 3) return at.x + 3 * at.y + 2 * at.z;
    return at.x + 2 * at.y + (extent.x == 2 ? 4 : 3) * at.z;
}

}  // namespace

Rgb hue(u32 number, bool dark) {
    static constexpr std::array<Rgb, kHues> kLight{{{86, 180, 233},
                                                    {230, 159, 0},
                                                    {46, 191, 148},
                                                    {204, 121, 167},
                                                    {217, 207, 74},
                                                    {232, 117, 58}}};
    return dark ? mixed(kLight[number % kHues], {20, 24, 30}, 0.36) : kLight[number % kHues];
}

Rgb colour_of(const Geometry& geometry, ThreadId thread, ColourBy by) {
    const auto cycled = [](u32 number) { return hue(number, number / kHues % 2 == 1); };
    if (by == ColourBy::Thread)
        return cycled(thread % (2 * kHues - 1));  // an odd cycle shows strides of 2ⁿ
    const u32 block = spread(geometry.grid, geometry.block_of(thread));
    if (by != ColourBy::Warp) return hue(block);
    return geometry.grid.count() == 1 ? cycled(geometry.warp_of(thread))
                                      : hue(block, geometry.warp_of(thread) % 2 == 1);
}

Rgb ramp(double position) {
    static constexpr std::array<Rgb, 4> kStops{
        {{38, 62, 130}, {40, 130, 165}, {110, 190, 140}, {245, 225, 90}}};
    const double scaled =
        (position > 0 ? std::min(position, 1.0) : 0) * (kStops.size() - 1);  // NaN is 0
    const size_t stop = std::min(static_cast<size_t>(scaled), kStops.size() - 2);
    return mixed(kStops[stop], kStops[stop + 1], scaled - static_cast<double>(stop));
}

}  // namespace ww
