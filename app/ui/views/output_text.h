// What a program printed.
#pragma once

#include "recording/report.h"
#include "ui/kit/widgets.h"

namespace ww {

class OutputText {
public:
    /// `version` tells one report from another. Standard output after `printed` bytes is faint.
    void draw(Ui& ui, const std::string& name, Rect area, const Report& report, u64 version,
              size_t printed = std::string::npos);
    /// With a title, off the bottom of a list of calls; all of it where there are no calls.
    void draw_below(Ui& ui, Rect& side, const Report& report, u64 version,
                    size_t printed = std::string::npos);

private:
    struct Line {
        std::string text;
        size_t offset = 0;
        bool is_error = false;
    };

    std::vector<Line> lines_;
    std::pair<u64, size_t> wrapped_;  ///< the version, and the characters in a line
    Scroller scroller_;
};

}  // namespace ww
