// A lesson's labels in the interface's language. Without a lesson, a label stays as it is.
#pragma once

#include "speed/measurements.h"
#include "ui/kit/ui.h"
#include "ui/model/desk.h"

namespace ww {

inline const Lesson* lesson_of(Desk& desk) {
    return desk.visit() != nullptr ? &desk.visit()->lesson() : nullptr;
}

inline std::string label_in(const Ui& ui, const Lesson* lesson, const std::string& english) {
    return lesson != nullptr ? lesson->label(english, ui.translation.language()) : english;
}

inline speed::Measurements labelled(const Ui& ui, const Lesson* lesson, speed::Measurements found) {
    for (speed::Series& series : found.series) series.label = label_in(ui, lesson, series.label);
    return found;
}

}  // namespace ww
