// What panels can ask of the window around them.
#pragma once

#include "course/lesson.h"
#include "ui/kit/widgets.h"
#include "ui/model/lesson_visit.h"

namespace ww {

/// Each takes effect when the frame has been drawn.
struct Navigation {
    std::function<void(const Lesson&, size_t step)> open_step;
    std::function<void(int pages)> turn_page;
    std::function<void(LessonVisit::Variants)> choose_variants;
    std::function<void(const fs::path&)> open_file;
    std::function<void()> browse;
    /// With this text, or none.
    std::function<void(const std::string&)> open_scratch;
    /// The Export menu, under a control.
    std::function<void(Rect)> show_exports;
    /// Of the file that is open.
    std::function<void()> make_lesson;
    /// Asks where to keep the answers to all exercises.
    std::function<void()> hand_in;
    std::function<void(bool)> show_overview;
    std::function<void()> show_doctor;
    std::function<void()> toggle_presenting;
    std::function<void()> show_search;
    std::function<void()> show_keys;
    /// "lesson:ID", a web address, or a folder.
    std::function<void(const std::string&)> follow_link;
    std::function<void(const std::string&)> tell;
    /// This one only asks, and answers at once.
    std::function<bool(const Lesson&)> is_last;
};

enum class Panel : u8 { None, Text, Stage, Source, Inspector };

/// Off the right of a panel's head.
inline void maximise_button(Ui& ui, Rect& head, Panel panel, Panel& maximised) {
    const bool is_full = maximised == panel;
    if (icon_button(ui, fmt::format("maximise/{}", static_cast<int>(panel)), head.cut_right(30, 6),
                    is_full ? Icon::Restore : Icon::Maximise,
                    is_full ? ui.tr("Show all panels (Esc)") : ui.tr("Maximise this panel")))
        maximised = is_full ? Panel::None : panel;
}

}  // namespace ww
