#include "ui/export/shot.h"

#include <cmath>

#include "course/export_job.h"
#include "ui/export/gif.h"
#include "ui/kit/focus_ring.h"
#include "ui/kit/rasteriser.h"
#include "ui/model/speed_meter.h"
#include "ui/panels/outcome.h"
#include "ui/panels/side_head.h"
#include "ui/panels/transport.h"
#include "ui/text/syntax.h"
#include "ui/views/captions.h"
#include "ui/views/lesson_labels.h"

namespace ww {
namespace {

constexpr float kAcross = 30, kDown = 14, kHead = 44, kName = 26, kFoot = 44, kBetween = 32;
constexpr size_t kMostFrames = 120;
/// In hundredths of a second.
constexpr int kWholePlayback = 1000, kLongestFrame = 50, kLastFrame = 200;

bool in_mid_playback(const Shot& shot) {
    return std::ranges::any_of(shot.sides, [](const Shot::Side& side) {
        return Stage::plays_launch(*side.exhibit) && !side.exhibit->moment().is_end();
    });
}

void draw_caption(Ui& ui, Rect& area, const Shot::Side& side, bool signs) {
    const Exhibit& exhibit = *side.exhibit;
    const Report& report = exhibit.report();
    Rect row = area.cut_top(kHead - 8);
    const size_t index = exhibit.launch_index() + 1, launches = report.launches.size();
    const std::string origin =
        dotted({launches < 2       ? ""
                : exhibit.on_cpu() ? ui.tr("Phase {} of {}", index, launches)
                                   : ui.tr("Launch {} of {}", index, launches),
                report.findings.empty() || exhibit.options.concealed
                    ? ""
                    : ui.count(report.findings.size(), "{} finding", "{} findings"),
                report.recorded.empty() ? "" : ui.tr("Recorded"),
                report.device.simulated ? ui.tr("Simulated GPU") : report.device.name,
                signs ? "Warpwalk" : ""});
    if (!side.name.empty()) label_left(ui, row, Face::Strong, ui.theme.text, side.name, 20);
    Rect title = side.name.empty() ? Rect{} : area.cut_top(kName);
    if (title.empty())
        title =
            row.cut_left(std::max(row.w - ui.width(Face::Small, origin) - 16, row.w * 0.55F), 16);
    area.cut_top(8);
    ui.label(Face::Small, row, ui.theme.muted, origin, Align::Right);
    if (exhibit.launch() == nullptr) return;
    const std::string text = launch_title(ui, exhibit);
    ui.label(ui.width(Face::Mono, text) <= title.w        ? Face::Mono
             : ui.width(Face::MonoSmall, text) <= title.w ? Face::MonoSmall
                                                          : Face::MonoTiny,
             title, ui.theme.text, text);
}

/// How far playback has got, and the line that has just run. `share` is of a view that has a
/// playback of its own.
void draw_playhead(Ui& ui, Rect row, Exhibit& exhibit, double share) {
    Rect bar = row.cut_bottom(4, 2);
    if (Stage::plays_launch(exhibit)) {
        const Grain grain = Stage::grain_of(exhibit);
        const auto position =
                       static_cast<i64>(exhibit.timeline().position(grain, exhibit.moment())),
                   last = std::ssize(exhibit.timeline().stops(grain)) - 1;
        share = static_cast<double>(position) / static_cast<double>(std::max<i64>(last, 1));
        label_right(ui, row, Face::Small, ui.theme.muted,
                    position_words(ui, exhibit, position, last));
        if (const Step* step = exhibit.step(); step != nullptr && grain == Grain::Line) {
            label_left(ui, row, Face::Mono, ui.theme.faint, std::to_string(step->place.line));
            code_label(ui, Face::Mono, row, source_line(exhibit.report(), step->place));
        }
    }
    ui.fill(bar, ui.theme.border, 2);
    ui.fill(bar.cut_left(bar.w * static_cast<float>(share)), ui.theme.accent, 2);
}

void draw_sides(Ui& ui, Rect area, const Shot& shot, std::optional<double> share) {
    const bool playhead = share || in_mid_playback(shot);
    const auto count = static_cast<float>(shot.sides.size());
    const float width = (area.w - kBetween * (count - 1)) / count;
    for (const Shot::Side& side : shot.sides) {
        const bool last = &side == &shot.sides.back();
        const Meanwhile scope(ui.scope, last ? "" : "other/");
        const Meanwhile words(ui.words, side.exhibit->report().language);
        Rect place = area.cut_left(width, kBetween);
        if (!last) ui.fill({place.right() + kBetween / 2, place.y, 1, place.h}, ui.theme.border);
        draw_caption(ui, place, side, last);
        if (playhead)
            draw_playhead(ui, place.cut_bottom(kFoot - 6, 6), *side.exhibit, share.value_or(1));
        if (side.failure.empty())
            side.stage->draw_view(ui, place, *side.exhibit, shot.lesson);
        else
            draw_placeholder(ui, place, side.failure);
        side.exhibit->end_frame();
    }
}

Image draw_frame(Ui& ui, const Shot& shot, std::optional<double> share) {
    const Meanwhile still(ui.still, true);
    ui.focus = nullptr;
    ui.focus_ring() = {};
    // Hovers, glyphs and scroll positions settle over the first frames.
    for (int frame = 0;; ++frame) {
        const Rect area = ui.begin_frame({.size = shot.size, .time = ui.input().time}, shot.scale)
                              .inset(kAcross, kDown);
        if (shot.speed != nullptr)
            shot.speed->draw_still(ui, area, labelled(ui, shot.lesson, *shot.found));
        else
            draw_sides(ui, area, shot, share);
        const ImDrawData& drawn = ui.end_frame();
        if (frame > 0 && (!ui.wants_frame() || frame == 6)) return rasterise(drawn, ui.theme.stage);
    }
}

}  // namespace

void Shot::keep_room(float new_scale, bool playback) {
    Point room = speed != nullptr ? speed->last_room() : sides.back().stage->last_room();
    if (room.x < 200 || room.y < 100)
        room = {1280 / std::max(1.0F, static_cast<float>(sides.size())), 560};
    if (sides.size() > 1) room = {2 * room.x + kBetween, room.y + kName};
    if (!sides.empty()) room.y += kHead + (playback || in_mid_playback(*this) ? kFoot : 0);
    scale = new_scale;
    size = {std::ceil((room.x + 2 * kAcross) * scale), std::ceil((room.y + 2 * kDown) * scale)};
}

size_t Shot::stops() const {
    size_t most = 0;
    for (const Side& side : sides) {
        if (side.failure.empty()) most = std::max(most, Stage::stops(*side.exhibit));
    }
    return !sides.empty() && sides.back().exhibit->options.concealed ? 0 : most;
}

Shot shot_of(const Ui& ui, Desk& desk, Stage& own, Stage& other, SpeedPanel& speed) {
    const ViewOptions& options = desk.exhibit().options;
    if (options.view == View::Speed && !options.concealed)
        return {.speed = &speed, .found = &desk.speed().found(), .lesson = lesson_of(desk)};
    Shot shot{.lesson = lesson_of(desk)};
    Desk* beside = desk.comparison()->other();
    const auto add = [&](Desk& shown, Stage& stage) {
        std::string failure;
        if (shown.failed())
            failure = options.concealed ? ui.tr("result hidden") : outcome_of(ui, shown).text;
        shot.sides.push_back({&shown.exhibit(), &stage,
                              beside != nullptr ? side_name(ui, desk, shown) : "",
                              std::move(failure)});
    };
    if (beside != nullptr) {
        // The window has done this already, but a handout has no window.
        if (const LessonVisit* visit = desk.visit();
            visit != nullptr && visit->step().compare && !desk.comparison()->pinned())
            beside->exhibit().options.concealed =
                options.concealed && visit->step().compare->hidden;
        ExhibitLink::share_options(desk.exhibit(), beside->exhibit());
        desk.comparison()->link().pass_on(desk.exhibit(), beside->exhibit());
        add(*beside, other);
    }
    add(desk, own);
    return shot;
}

Image draw_shot(Ui& ui, const Shot& shot) { return draw_frame(ui, shot, std::nullopt); }

Result<> save_picture(Ui& ui, const Shot& shot, const fs::path& path) {
    return save_png(draw_shot(ui, shot), path);
}

Result<> save_playback(Ui& ui, const Shot& shot, const fs::path& path) {
    const size_t frames = std::min(shot.stops(), kMostFrames);
    if (frames < 2) return fail("{}", ui.tr("This view has nothing to play."));
    const int delay = std::min(kWholePlayback / static_cast<int>(frames), kLongestFrame);
    // A view that has not been drawn yet would put its own choice in place of the first stop.
    draw_frame(ui, shot, 0);
    Gif gif;
    for (size_t frame = 0; frame < frames; ++frame) {
        if (auto goes_on = tell_progress(frame, frames); !goes_on) return goes_on;
        const double share = static_cast<double>(frame) / static_cast<double>(frames - 1);
        for (const Shot::Side& side : shot.sides) side.stage->play_to(ui, *side.exhibit, share);
        gif.add(draw_frame(ui, shot, share), frame + 1 == frames ? kLastFrame : delay);
    }
    return gif.bytes().and_then([&](const std::string& bytes) { return write_file(path, bytes); });
}

}  // namespace ww
