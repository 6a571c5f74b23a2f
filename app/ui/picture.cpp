#include "ui/picture.h"

#include "analysis/view_names.h"
#include "recording/encoding.h"
#include "speed/formats.h"
#include "ui/export/handout.h"
#include "ui/export/shot.h"

namespace ww {
namespace {

Result<> dress(Ui& ui, const PictureLook& look, const char* usual_theme) {
    const auto theme = load_theme(look.theme.empty() ? usual_theme : look.theme);
    if (!theme) return error_of(theme);
    ui.theme = *theme;
    return Translation::load(look.language.empty() ? locale_language() : look.language)
        .map([&](Translation translation) { ui.translation = std::move(translation); });
}

/// A large picture has larger type and not only more room, and a small one somewhat smaller.
Result<> set_size(Shot& shot, const ExportOrder& order) {
    return picture_size(order.look.size, order.kind == ExportOrder::Playback)
        .map([&](PictureSize size) {
            shot.size = {static_cast<float>(size.width), static_cast<float>(size.height)};
            shot.scale = std::max(std::min(shot.size.x / 1600, shot.size.y / 900),
                                  std::clamp(shot.size.x / 1200, 0.8F, 1.0F));
        });
}

/// As its step shows the run once any question is answered, with the order's choices over that.
Result<> frame(Exhibit& exhibit, const ExportOrder& order) {
    ViewOptions& options = exhibit.options;
    const PictureLook& look = order.look;
    exhibit.choose_launch(main_launch(exhibit.report()));
    if (!order.step.empty()) {
        const auto lesson = load_lesson(order.lesson_folder, order.lesson_id);
        if (!lesson) return error_of(lesson);
        const auto step = std::ranges::find(lesson->steps, order.step, &LessonStep::id);
        LessonVisit visit(*lesson, static_cast<size_t>(step - lesson->steps.begin()));
        visit.answer.emplace();
        visit.frame(options);
        visit.take_run(exhibit, order.settings);
        if (!exhibit.report().files.empty())
            options.line = line_with(exhibit.report().files[0].text, visit.code());
        // A run has no times: those are `warpwalk bench`'s.
        if (!look.view.empty() || options.view == View::Speed) {
            options.view = View::Mapping;
            options.layout = Layout::Cells;
        }
    }
    if (!look.view.empty() && !choose_by_name(options, look.view))
        return fail("There is no view named {}.", look.view);
    choose_among(kColourNames, look.colour, options.colour);
    if (!choose_among(kGrainNames, look.step_by, options.grain) && options.view != View::Mapping)
        options.grain = Grain::Line;
    return {};
}

Result<> with_shot(Ui& ui, Report&& report, const ExportOrder& order,
                   const std::function<Result<>(const Shot&)>& use) {
    Exhibit exhibit;
    exhibit.show(std::move(report));
    Stage stage;
    Shot shot{.sides = {{&exhibit, &stage}}};
    return dress(ui, order.look, "dark")
        .and_then([&] { return frame(exhibit, order); })
        .and_then([&] { return set_size(shot, order); })
        .and_then([&] { return use(shot); });
}

Result<> save_run(Ui& ui, const ExportOrder& order) {
    auto report = read_file(order.input).and_then([](const std::string& bytes) {
        return decode<Report>(bytes);
    });
    if (!report) return error_of(report);
    return with_shot(ui, std::move(*report), order, [&](const Shot& shot) {
        return order.kind == ExportOrder::Playback ? save_playback(ui, shot, order.output)
                                                   : save_picture(ui, shot, order.output);
    });
}

Result<> save_speed_chart(Ui& ui, const ExportOrder& order) {
    const auto all = speed::load_measurements(order.input, speed::Origin::AsWritten);
    if (!all) return error_of(all);
    SpeedPanel panel;
    panel.choose_chart(order.look.chart);
    Shot shot{.speed = &panel, .found = &all->at(0)};
    return dress(ui, order.look, "dark")
        .and_then([&] { return set_size(shot, order); })
        .and_then([&]() -> Result<> {
            draw_shot(ui, shot);
            if (!order.look.chart.empty() && !panel.shows_chosen_chart())
                return fail("No picture was written: these measurements have no {} chart.",
                            order.look.chart);
            return save_picture(ui, shot, order.output);
        });
}

Result<> save_handout(Ui& ui, const ExportOrder& order) {
    const auto lesson = load_lesson(order.lesson_folder, order.lesson_id);
    if (!lesson) return error_of(lesson);
    return dress(ui, order.look, "light")
        .and_then(
            [&] { return handout_of(ui, *lesson, order.kind == ExportOrder::HandoutWithAnswers); })
        .and_then([&](const std::string& html) { return write_file(order.output, html); });
}

}  // namespace

Result<Image> draw_picture(Report&& report, std::string_view view, std::string_view colour) {
    Ui ui;
    Image image;
    const ExportOrder order{.look = {.view = std::string(view), .colour = std::string(colour)}};
    return with_shot(ui, std::move(report), order,
                     [&](const Shot& shot) {
                         image = draw_shot(ui, shot);
                         return Result<>();
                     })
        .map([&] { return std::move(image); });
}

Result<> carry_out(const ExportOrder& order) {
    Ui ui;
    switch (order.kind) {
    case ExportOrder::Picture:
    case ExportOrder::Playback: return save_run(ui, order);
    case ExportOrder::SpeedChart: return save_speed_chart(ui, order);
    default: return save_handout(ui, order);
    }
}

}  // namespace ww
