// `warpwalk` with no command: the window.
#pragma once

#include "cli/run_command.h"

namespace ww {

/// With no display, or for JSON, the target is run here instead. With a `monitor`, even an empty
/// one, the window presents.
ExitStatus open_window(std::string target, bool json, const std::optional<std::string>& monitor);

}  // namespace ww
