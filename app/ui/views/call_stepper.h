// The controls above a list of a host's calls.
#pragma once

#include "base/text.h"
#include "ui/kit/widgets.h"
#include "ui/model/exhibit.h"

namespace ww {

/// Off both ends of `head`. Returns the call that was stepped to.
inline std::optional<u64> call_stepper(Ui& ui, Rect& head, Exhibit& exhibit, u64 call) {
    const Report& report = exhibit.report();
    const size_t count = report.host_calls.size();
    const bool stepped =
        stepper(ui, "call", head, ui.tr("Call {} of {}", call + 1, grouped(count)), call, count);
    if (report.host_calls[call].launch < report.launches.size() &&
        button_right(ui, "show-launch", head, 28, ui.tr("Show this launch")))
        exhibit.options.view = View::Mapping;
    return stepped ? std::optional(call) : std::nullopt;
}

}  // namespace ww
