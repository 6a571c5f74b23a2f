// Which buffers the views and the inspector show.
#pragma once

#include "ui/model/exhibit.h"

namespace ww {

/// The buffers that the options name, or else those that the launch wrote.
std::vector<BufferId> shown_buffers(Exhibit& exhibit);

}  // namespace ww
