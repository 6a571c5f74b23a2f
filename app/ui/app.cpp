#include "ui/app.h"

#include <cmath>

#include "base/leftovers.h"
#include "grading/hand_in.h"
#include "ui/text/wrapped_text.h"

namespace ww {
namespace {

constexpr double kZoomStep = 1.1, kLeastZoom = 0.5, kMostZoom = 3;

/// Pixels a unit. The interface grows with the window, but stays readable in a small one, and
/// never grows so far that its panels have no room.
float scale_for(const Input& input, double zoom) {
    const float fit = std::min(input.size.x / 1920, input.size.y / 1080);
    const float wanted = std::max(fit, 0.8F * input.display_scale) *
                         static_cast<float>(std::clamp(zoom, kLeastZoom, kMostZoom));
    // In steps, so that the fonts are not rebuilt for every pixel of a resize.
    return std::max(
        std::round(std::min({wanted, input.size.x / 1060, input.size.y / 590}) * 20) / 20, 0.4F);
}

}  // namespace

App::App(Ui& ui, const std::string& target)
    : ui_(ui),
      catalogue_(load_catalogue()),
      desk_(store_.profile(), ui.platform.wake),
      go_(navigation()),
      message_(store_.problem()) {
    sweep_temporary_folders();
    sweep_drafts(course_data_folder());
    apply_profile();
    const Profile& profile = store_.profile();
    std::error_code error;
    if (!target.empty() &&
        (catalogue_.find(target) == nullptr || fs::is_regular_file(target, error))) {
        opened(desk_.open_file(target));
        return;
    }
    const Lesson* lesson = catalogue_.find(target.empty() ? profile.last_lesson : target);
    if (lesson == nullptr && !catalogue_.lessons().empty()) lesson = catalogue_.lessons()[0];
    if (lesson == nullptr) return;
    if (!profile.toured) tour_.start();
    const auto last = std::ranges::find(lesson->steps, profile.last_step, &LessonStep::id);
    opened(desk_.open_step(
        *lesson, target.empty() && lesson->id == profile.last_lesson
                     ? static_cast<size_t>(last - lesson->steps.begin()) % lesson->steps.size()
                     : 0));
}

Navigation App::navigation() {
    const auto later = [this](std::function<void()> errand) {
        errands_.push_back(std::move(errand));
    };
    return {
        .open_step =
            [=, this](const Lesson& lesson, size_t step) {
                later([=, this, &lesson] { opened(desk_.open_step(lesson, step)); });
            },
        .turn_page = [=, this](int pages) { later([=, this] { turn_page(pages); }); },
        .choose_variants =
            [=, this](LessonVisit::Variants variants) {
                later([=, this] { opened(desk_.choose_variants(variants)); });
            },
        .open_file =
            [=, this](const fs::path& path) {
                later([=, this] { opened(desk_.open_file(path)); });
            },
        .browse = [=, this] { later([this] { dialog_.open(ui_, own_folder()); }); },
        .open_scratch =
            [=, this](const std::string& text) {
                later([=, this] {
                    opened(desk_.open_scratch(text));
                    if (desk_.is_open()) ui_.focus = &desk_.source().buffer();
                });
            },
        .show_exports =
            [=, this](Rect under) { later([=, this] { exports_.open(under, own_folder()); }); },
        .make_lesson =
            [=, this] {
                later([this] {
                    desk_.task()
                        .map([&](Task task) { maker_.open(ui_, std::move(task)); })
                        .map_error(go_.tell);
                });
            },
        .hand_in = [=, this] { later([this] { hand_in(); }); },
        .show_overview =
            [=, this](bool shown) {
                later([=, this] { in_overview_ = shown || !desk_.is_open(); });
            },
        .show_doctor = [=, this] { later([this] { doctor_.open(desk_.census()); }); },
        .toggle_presenting = [=, this] { later([this] { toggle_presenting(); }); },
        .show_search = [=, this] { later([this] { search_.open(ui_, catalogue_); }); },
        .show_keys = [=, this] { later([this] { shortcuts_.open(); }); },
        .follow_link = [=,
                        this](const std::string& link) { later([=, this] { follow_link(link); }); },
        .tell = [=, this](const std::string& text) { later([=, this] { message_ = text; }); },
        .is_last =
            [this](const Lesson& lesson) {
                const auto lessons = catalogue_.lessons();
                return lessons.empty() || lessons.back()->id == lesson.id;
            },
    };
}

fs::path App::own_folder() {
    std::error_code error;
    if (!desk_.is_open() || desk_.visit() != nullptr) return fs::current_path(error);
    return (desk_.is_recording() ? desk_.recording() : desk_.source().document().path())
        .parent_path();
}

void App::reload_course() {
    const LessonVisit* visit = desk_.visit();
    watch_.reload(catalogue_, visit != nullptr ? &visit->lesson() : nullptr);
    course_bar_.forget();
    doctor_ = {};
    // Where the step can no longer be opened, it stays as it was, and the bar says why.
    if (visit != nullptr) std::ignore = desk_.follow_lesson(*catalogue_.find(visit->lesson().id));
}

void App::hand_in() {
    const char* user = std::getenv("USER");
    const fs::path suggestion =
        own_folder() / fmt::format("{}{}", user != nullptr ? user : "name", kHandInExtension);
    dialog_.open_to_save(
        ui_, suggestion, ui_.tr("Hand in: the file's name is your name"), [this](fs::path path) {
            if (path.extension() != kHandInExtension) path += kHandInExtension;
            const auto work = gather_work(catalogue_, path.stem());
            const auto saved =
                work.and_then([&](const HandIn& all) { return save_hand_in(all, path); });
            message_ = saved ? ui_.tr("Answers in {}: {}.", path.string(), work->answers.size())
                             : saved.error();
        });
}

void App::opened(const Result<>& result) {
    if (!result) message_ = result.error();
    in_overview_ = in_overview_ && !result;
    ui_.focus = nullptr;
}

void App::toggle_presenting(const std::string& monitor) {
    ui_.draw_again();
    if (presentation_.active()) {
        presentation_.end();
        workbench_.arranger = nullptr;
        in_overview_ = presented_from_overview_;
        return;
    }
    presented_from_overview_ = in_overview_;
    tour_ = {};
    presentation_.begin(monitor);
    in_overview_ = in_overview_ || !desk_.is_open();
    slide_ = {};
    workbench_.arranger = [this](Rect area, const Workbench::Panels& panels) {
        slide_.draw(ui_, area, panels, presentation_, desk_, go_);
    };
}

void App::turn_page(int pages) {
    const LessonVisit* visit = desk_.visit();
    if (in_overview_ || visit == nullptr || presentation_.holds_page(pages)) return;
    const size_t step = visit->index() + static_cast<size_t>(pages);
    if (step < visit->lesson().steps.size()) return opened(desk_.open_step(visit->lesson(), step));
    const std::vector<const Lesson*> lessons = catalogue_.lessons();
    const auto next = static_cast<size_t>(
        std::ranges::find(lessons, visit->lesson().id, &Lesson::id) - lessons.begin() + pages);
    if (next >= lessons.size())
        in_overview_ = true;
    else
        opened(desk_.open_step(*lessons[next], pages > 0 ? 0 : lessons[next]->steps.size() - 1));
}

void App::follow_link(const std::string& link) {
    if (link.starts_with("lesson:")) {
        if (watch_.has_news(true)) reload_course();  // it may have been made this moment
        const Lesson* lesson = catalogue_.find(link.substr(link.find(':') + 1));
        return opened(lesson != nullptr ? desk_.open_step(*lesson, 0)
                                        : fail("{}", ui_.tr("This course has no {}.", link)));
    }
    std::error_code error;
    const bool harmless = link.starts_with("https://") || link.starts_with("http://") ||
                          (link.starts_with('/') && fs::is_directory(link, error));
    // Detached, so that the browser outlives the window.
    auto opener = harmless && find_program("xdg-open")
                      ? Process::start({"setsid", "--fork", "xdg-open", link})
                      : fail("");
    if (opener && opener->wait() == 0) return;
    ui_.platform.set_clipboard(link);
    message_ = ui_.tr("{} could not be opened from here. It is on the clipboard.", link);
}

void App::apply_profile() {
    Profile& profile = store_.profile();
    if (profile.theme != theme_name_) {
        auto theme = load_theme(profile.theme);
        if (!theme) {
            message_ = theme.error();
            theme = load_theme(profile.theme = "dark");
        }
        if (!theme) throw std::runtime_error(theme.error());
        ui_.theme = *theme;
        theme_name_ = profile.theme;
    }
    const std::string language = profile.language.empty() ? locale_language() : profile.language;
    if (language == ui_.translation.language()) return;
    const auto translation = Translation::load(language);
    ui_.translation = translation.value_or(Translation());
    if (translation) return;
    message_ = translation.error();
    profile.language = "en";
}

bool App::update() {
    bool changed = desk_.update();
    changed = presentation_.update() || changed;
    if (presentation_.active()) return changed;  // the profile is a draft
    if (watch_.has_news()) {
        reload_course();
        changed = true;
    }
    if (ui_.input().button) return changed;  // a divider may be on its way
    const auto saved = store_.save();
    // It is tried again and again, and said once.
    if (std::exchange(save_failed_, !saved) || saved) return changed;
    message_ =
        ui_.tr("Settings and progress are not saved: {}", ui_.translation.message(saved.error()));
    return true;
}

bool App::may_close() {
    const std::vector<const OpenSource*> unsaved = desk_.save_all();
    std::vector<std::string> texts(unsaved.size());
    std::ranges::transform(unsaved, texts.begin(),
                           [](const OpenSource* source) { return source->document().text(); });
    if (std::exchange(warned_of_, texts) == texts || texts.empty()) return true;
    message_.clear();
    for (const OpenSource* source : unsaved) {
        const auto copy = source->document().rescue();
        message_ += fmt::format("{} {} ", ui_.translation.message(source->problem()),
                                copy ? ui_.tr("A copy is in {}.", copy->string())
                                     : ui_.tr("No other place would take a copy."));
    }
    message_ += ui_.tr("Close the window again to leave all the same.");
    ui_.draw_again();
    return false;
}

std::string App::title() {
    if (in_overview_) return "Warpwalk";
    return (desk_.visit() != nullptr
                ? desk_.visit()->lesson().text(ui_.translation.language()).title
                : desk_.source().document().path().filename().string()) +
           " · Warpwalk";
}

void App::take_shortcuts() {
    if (presentation_.active()) presentation_.take_keys(in_overview_);
    double& zoom = store_.profile().zoom;
    const double before = scale_for(ui_.input(), zoom);
    const auto step_zoom = [&](double factor) {
        // Past the point where it has an effect, the zoom does not go on counting.
        for (double next = zoom * factor;
             next >= kLeastZoom && next <= kMostZoom && scale_for(ui_.input(), zoom) == before;
             next *= factor) {
            if (scale_for(ui_.input(), next) != before) zoom = next;
        }
    };
    if (ui_.take_shortcut('=') || ui_.take_shortcut('+')) step_zoom(kZoomStep);
    if (ui_.take_shortcut('-')) step_zoom(1 / kZoomStep);
    if (ui_.take_shortcut('0')) zoom = 1;
    if (ui_.take_key(Key::F11)) go_.toggle_presenting();
    if (ui_.take_key(Key::F1)) go_.show_keys();
    if (ui_.take_shortcut('k')) go_.show_search();
    if (ui_.take_shortcut('o')) go_.browse();
    if (ui_.take_shortcut('n')) go_.open_scratch("");
    if (ui_.take_shortcut('l') || (in_overview_ && ui_.take_key(Key::Escape)))
        go_.show_overview(!in_overview_);
    if (!ui_.input().dropped.empty()) go_.open_file(ui_.input().dropped[0]);
    if (in_overview_) {
        if (ui_.take_key(Key::PageDown) || ui_.take_key(Key::PageUp)) go_.show_overview(false);
        return;
    }
    if (ui_.take_shortcut('e')) go_.show_exports({ui_.screen().w / 2, 0, 0, 46});
    if (ui_.take_key(Key::F5) || ui_.take_shortcut('s')) desk_.run();
    if (desk_.visit() != nullptr && ui_.take_key(Key::PageDown)) go_.turn_page(1);
    if (desk_.visit() != nullptr && ui_.take_key(Key::PageUp)) go_.turn_page(-1);
}

void App::draw_help() {
    search_.draw(ui_, catalogue_, go_);
    // A message is read first.
    if (message_.empty() && tour_.draw(ui_)) store_.profile().toured = true;
    if (!shortcuts_.draw(ui_, presentation_.active())) return;
    // The tour is of a lesson's panels.
    const Lesson* last = catalogue_.find(store_.profile().last_lesson);
    if (desk_.visit() == nullptr && !catalogue_.lessons().empty())
        go_.open_step(last != nullptr ? *last : *catalogue_.lessons()[0], 0);
    go_.show_overview(false);
    tour_.start();
}

void App::draw_message() {
    if (message_.empty()) return;
    const Spans spans{{ui_.translation.message(message_)}};
    const WrappedText text(ui_, spans, Face::Label, 560);
    const Rect card = ui_.screen().centred(608, text.height() + 100);
    bool dismissed = false;
    const bool stays = ui_.popup(card, [&] {
        ui_.mark("message", card);
        text.draw(ui_, card.inset(24).corner(), ui_.theme.text);
        dismissed = button(ui_, "dismiss", card.inset(24, 20).cut_bottom(38).cut_right(110),
                           ui_.tr("OK"), Tone::Primary) ||
                    ui_.take_key(Key::Enter);
    });
    if (dismissed || !stays) message_.clear();
}

ImDrawData& App::draw(Input input) {
    apply_profile();
    exports_.start_due(ui_, desk_, workbench_, go_);
    Profile& profile = store_.profile();
    const float scale =
        presentation_.active() ? presentation_.scale_for(input) : scale_for(input, profile.zoom);
    Rect screen = ui_.begin_frame(std::move(input), scale);
    const Meanwhile glossary(ui_.glossary, &catalogue_.glossary);
    take_shortcuts();
    const Rect top = screen.cut_top(56);
    if (!in_overview_ && !presentation_.active())
        course_bar_.draw(
            ui_, screen, catalogue_,
            desk_.visit() != nullptr ? catalogue_.find(desk_.visit()->lesson().id) : nullptr);
    if (in_overview_)
        overview_.draw(ui_, screen, catalogue_, profile, go_);
    else
        workbench_.draw(ui_, screen, desk_, profile, go_);
    ui_.region("top", top);
    if (presentation_.active())
        present_bar_.draw(ui_, top, presentation_, desk_, profile, go_, in_overview_);
    else
        top_bar_.draw(ui_, top, desk_, catalogue_, profile, go_, in_overview_);
    maker_.draw(ui_, go_);
    dialog_.draw(ui_, go_);
    exports_.draw(ui_, desk_, dialog_, go_);
    doctor_.draw(ui_, catalogue_, desk_.census());
    draw_help();
    draw_message();
    if (!errands_.empty()) ui_.draw_again();
    for (const auto& errand : std::exchange(errands_, {})) errand();
    return ui_.end_frame();
}

}  // namespace ww
