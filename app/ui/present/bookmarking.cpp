#include "ui/present/bookmarking.h"

#include "analysis/view_names.h"

namespace ww {
namespace {

// In the order of its enumeration.
constexpr std::array kSpotlights{"off", "thread", "warp"};

constexpr std::array<std::pair<const char*, std::string ProgramOptions::*>, 6> kProgramFields{
    {{"arguments", &ProgramOptions::arguments},
     {"defines", &ProgramOptions::defines},
     {"includes", &ProgramOptions::includes},
     {"sources", &ProgramOptions::sources},
     {"input", &ProgramOptions::input},
     {"seconds", &ProgramOptions::seconds}}};

template <class Choice>
std::string name_among(std::span<const char* const> names, Choice choice) {
    const auto index = static_cast<size_t>(choice);
    return index < names.size() ? names[index] : "";
}

BookmarkView view_of(Exhibit& exhibit) {
    const ViewOptions& options = exhibit.options;
    BookmarkView view{.view = name_among(kViewNames, options.view),
                      .layout = name_among(kLayoutNames, options.layout),
                      .colour = name_among(kColourNames, options.colour),
                      .grain = name_among(kGrainNames, options.grain),
                      .spotlight = name_among(kSpotlights, options.spotlight),
                      .buffers = options.buffers,
                      .sms = options.gpu.sms,
                      .resident = options.gpu.block_cap,
                      .launch = static_cast<u32>(exhibit.launch_index())};
    if (exhibit.launch() == nullptr) return view;
    for (const Buffer& buffer : exhibit.report().buffers) {
        if (!buffer.shape_known && buffer.shape.rank() == 2)
            view.rows[buffer.name] = buffer.shape.x;
    }
    const Pick& pick = exhibit.picked();
    if (pick.thread != kNone) view.thread = pick.thread;
    if (pick.buffer != kNone) view.buffer = exhibit.report().buffers[pick.buffer].name;
    view.element = pick.element;
    view.line = pick.line;
    if (!exhibit.moment().is_end())
        view.position =
            static_cast<i64>(exhibit.timeline().position(options.grain, exhibit.moment()));
    return view;
}

void restore_options(ViewOptions& options, const BookmarkView& view) {
    choose_among(kViewNames, view.view, options.view);
    choose_among(kLayoutNames, view.layout, options.layout);
    choose_among(kColourNames, view.colour, options.colour);
    choose_among(kGrainNames, view.grain, options.grain);
    options.buffers = view.buffers;
    options.gpu.sms = std::clamp(view.sms, 1U, 144U);
    options.gpu.block_cap = view.resident;
}

Result<> open_step_of(Desk& desk, const Catalogue& catalogue, const Bookmark& bookmark) {
    const Lesson* lesson = catalogue.find(bookmark.lesson);
    if (lesson == nullptr) return fail("This course has no lesson {}.", bookmark.lesson);
    const auto step = std::ranges::find(lesson->steps, bookmark.step, &LessonStep::id);
    if (step == lesson->steps.end())
        return fail("The lesson {} has no step {}.", bookmark.lesson, bookmark.step);
    if (auto opened = desk.open_step(*lesson, static_cast<size_t>(step - lesson->steps.begin()));
        !opened)
        return opened;
    if (step->prediction && !desk.visit()->asking()) desk.ask_again();
    if (step->choose) {
        const auto variant = [&](const std::string& id, std::optional<size_t> usual) {
            const auto found = std::ranges::find(lesson->variants, id, &Variant::id);
            return found == lesson->variants.end()
                       ? usual
                       : std::optional(static_cast<size_t>(found - lesson->variants.begin()));
        };
        const LessonVisit::Variants usual = desk.visit()->variants;
        if (auto chosen = desk.choose_variants({variant(bookmark.variant, usual.own),
                                                variant(bookmark.other_variant, usual.other)});
            !chosen)
            return chosen;
    }
    for (const std::string& name : step->sliders) {
        const LessonParameter& parameter = *lesson->parameter(name);
        i64& value = desk.visit()->settings[name];
        if (const auto saved = bookmark.settings.find(name);
            saved != bookmark.settings.end() && saved->second != value)
            value = parameter.at(parameter.position_of(std::clamp(
                saved->second, parameter.at(0), parameter.at(parameter.positions() - 1))));
    }
    return {};
}

Result<> open_file_of(Desk& desk, const Bookmark& bookmark) {
    if (bookmark.file.empty()) return fail("The bookmark names no lesson and no file.");
    if (auto opened =
            desk.open_file_or(fs::absolute(bookmark.file).lexically_normal(), bookmark.code);
        !opened)
        return opened;
    ProgramOptions options;
    for (const auto& [name, field] : kProgramFields) {
        if (bookmark.program.contains(name)) options.*field = bookmark.program.at(name);
    }
    desk.set_program_options(std::move(options));
    desk.set_launch(bookmark.launch);
    return {};
}

}  // namespace

Bookmark bookmark_of(Desk& desk) {
    Bookmark bookmark{.code = desk.source().buffer().utf8(),
                      .seed = desk.seed(),
                      .view = view_of(desk.exhibit())};
    if (const LessonVisit* visit = desk.visit()) {
        const auto id_of = [&](std::optional<size_t> variant) {
            return variant ? visit->lesson().variants[*variant].id : "";
        };
        bookmark.lesson = visit->lesson().id;
        bookmark.step = visit->step().id;
        bookmark.settings = visit->settings;
        bookmark.variant = id_of(visit->variants.own);
        bookmark.other_variant = id_of(visit->variants.other);
        bookmark.revealed = visit->answer.has_value();
        return bookmark;
    }
    bookmark.file = desk.is_recording() ? desk.recording() : desk.source().document().path();
    bookmark.launch = desk.given_launch();
    for (const auto& [name, field] : kProgramFields) {
        if (const std::string& value = desk.program_options().*field; !value.empty())
            bookmark.program[name] = value;
    }
    return bookmark;
}

Result<> open_bookmark(Desk& desk, const Catalogue& catalogue, const Bookmark& bookmark,
                       bool with_code) {
    if (auto opened = bookmark.lesson.empty() ? open_file_of(desk, bookmark)
                                              : open_step_of(desk, catalogue, bookmark);
        !opened)
        return opened;
    LessonVisit* visit = desk.visit();
    OpenSource& source = desk.source();
    // An open question is about the lesson's code as it is today.
    const bool asked = visit != nullptr && visit->asking() && !bookmark.revealed;
    if (with_code && !asked && !desk.is_fixed() && source.buffer().utf8() != bookmark.code)
        source.buffer().replace_text(bookmark.code);
    restore_options(desk.exhibit().options, bookmark.view);
    desk.run_with_seed(bookmark.seed);
    if (visit != nullptr && visit->asking() && !asked &&
        (source.edited() || visit->settings != visit->lesson().settings_of(visit->step()))) {
        // The question was not about this run, so there is nothing to mark.
        visit->answer.emplace();
        desk.exhibit().options.concealed = false;
    }
    return {};
}

void restore_view(Exhibit& exhibit, const BookmarkView& view) {
    restore_options(exhibit.options, view);
    exhibit.choose_launch(view.launch);
    if (exhibit.launch() == nullptr || exhibit.options.concealed) return;
    const Report& report = exhibit.report();
    for (const auto& [name, length] : view.rows) {
        if (const BufferId id = report.buffer_named(name);
            id != kNone && !report.buffers[id].shape_known)
            exhibit.reshape(id, length);
    }
    Pick pick{.thread = view.thread >= 0 && view.thread < kNone ? static_cast<ThreadId>(view.thread)
                                                                : kNone,
              .line = view.line};
    if (const BufferId id = view.buffer.empty() ? kNone : report.buffer_named(view.buffer);
        id != kNone) {
        const ElementMap* map = exhibit.launch()->map_of(id);
        if (static_cast<u64>(view.element) < report.buffers[id].elements() ||
            (map != nullptr &&
             std::ranges::count(map->strays, view.element, &Stray::element) > 0)) {
            pick.buffer = id;
            pick.element = view.element;
        }
    }
    exhibit.pick(pick);
}

void restore_playback(Exhibit& exhibit, const BookmarkView& view) {
    if (exhibit.launch() == nullptr || exhibit.options.concealed || view.position < 0) return;
    const std::vector<Moment>& stops = exhibit.timeline().stops(exhibit.options.grain);
    exhibit.seek(stops[std::min(static_cast<size_t>(view.position), stops.size() - 1)]);
}

Spotlight spotlight_of(const BookmarkView& view) {
    Spotlight spotlight = Spotlight::Off;
    choose_among(kSpotlights, view.spotlight, spotlight);
    return spotlight;
}

}  // namespace ww
