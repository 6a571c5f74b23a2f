// A launch's sizes, as OpenCL takes them.
#pragma once

#include <fmt/ranges.h>

#include "recording/geometry.h"

namespace ww::opencl {

using Sizes = std::array<size_t, 3>;

inline Sizes sizes_of(Dim3 extent) { return {extent.x, extent.y, extent.z}; }

inline std::string sizes_text(const Sizes& sizes, size_t count) {
    return fmt::format("{}", fmt::join(std::span(sizes).first(count), " × "));
}

inline std::string sizes_text(Dim3 extent) { return sizes_text(sizes_of(extent), extent.rank()); }

}  // namespace ww::opencl
