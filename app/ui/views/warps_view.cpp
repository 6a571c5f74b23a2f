#include "ui/views/warps_view.h"

#include <cmath>

#include "base/text.h"
#include "ui/text/syntax.h"
#include "ui/views/captions.h"
#include "ui/views/cells.h"
#include "ui/views/lanes.h"
#include "ui/views/legend.h"

namespace ww {
namespace {

constexpr float kLeastRow = 27, kLargestRow = 42, kCountColumn = 84;
constexpr float kWidestLane = 56, kNarrowestLane = 20;

/// The last of a warp's steps that has run by now.
const Step* last_step(std::span<const Step* const> steps, Moment moment) {
    const auto next = std::ranges::upper_bound(steps, moment.events, {}, &Step::end_event);
    return next == steps.begin() ? nullptr : *std::prev(next);
}

/// A narrow warp is not stretched over the whole row, so that it looks as narrow as it is.
float lanes_width(const Geometry& geometry) {
    return kWidestLane * static_cast<float>(geometry.warp_size);
}

float name_width(Ui& ui, const Geometry& geometry) {
    return std::max(ui.width(Face::MonoSmall, ui.tr("warp {}", geometry.block_warps() - 1)) + 14,
                    84.0F);
}

/// Many narrow warps stand in several columns.
u32 warp_columns(Ui& ui, const Geometry& geometry, Rect room) {
    const float least =
        name_width(ui, geometry) + 20 + kNarrowestLane * static_cast<float>(geometry.warp_size);
    u32 columns = 1;
    while (geometry.warp_size < 32 &&
           static_cast<float>(divide_up(geometry.block_warps(), columns)) * 24 > room.h &&
           least * static_cast<float>(2 * columns) <= room.w)
        columns *= 2;
    return columns;
}

/// A bar for each step, as high as the share of lanes that ran it.
void draw_history(Ui& ui, Rect area, Exhibit& exhibit, std::span<const Step* const> steps,
                  size_t longest) {
    const size_t bars =
        std::clamp<size_t>(static_cast<size_t>(area.w / 3), 1, std::max<size_t>(longest, 1));
    const float pitch = std::min(area.w / static_cast<float>(bars), 16.0F);
    const Geometry& geometry = exhibit.geometry();
    for (size_t bar = 0; bar < bars && bar * longest / bars < steps.size(); ++bar) {
        const Step& step = *steps[bar * longest / bars];
        const float height = area.h * static_cast<float>(std::popcount(step.mask)) /
                             static_cast<float>(geometry.warp_size);
        const Colour colour =
            step.end_event <= exhibit.moment().events
                ? faded(thread_colour(exhibit, geometry.thread(step.block, step.warp, 0)), 0.75F)
                : ui.theme.border;
        ui.fill(
            {area.x + static_cast<float>(bar) * pitch, area.bottom() - height, pitch - 1, height},
            colour);
    }
}

}  // namespace

void WarpsView::gather(Exhibit& exhibit) {
    if (const std::pair key(exhibit.edition(), exhibit.block());
        std::exchange(gathered_, key) == key)
        return;
    steps_.assign(exhibit.geometry().block_warps(), {});
    revealed_ = nullptr;
    for (const Step& step : exhibit.timeline().steps()) {
        if (step.block == exhibit.block()) steps_[step.warp].push_back(&step);
    }
}

std::optional<Pick> WarpsView::draw_warps(Ui& ui, Rect area, float side, u32 columns,
                                          Exhibit& exhibit) {
    const Geometry& geometry = exhibit.geometry();
    const float pitch = area.h / static_cast<float>(divide_up<size_t>(steps_.size(), columns));
    const float names = name_width(ui, geometry);
    const bool in_full = columns == 1;
    const size_t longest = std::ranges::max(steps_, {}, &std::vector<const Step*>::size).size();
    const bool concealed = exhibit.options.concealed;
    std::optional<Pick> clicked;
    Rect line;
    for (u32 warp = 0; warp < steps_.size(); ++warp) {
        if (warp % columns == 0) line = area.cut_top(pitch);
        Rect row = line.cut_left(area.w / static_cast<float>(columns));
        const Press press = ui.press(fmt::format("warp/{}", warp), row, Role::Picture);
        const bool chosen = warp == geometry.warp_of(exhibit.subject());
        if (chosen || press.hovered) ui.fill(row, chosen ? ui.theme.chosen : ui.theme.card, 4);
        row = row.inset(0, std::min(pitch / 9, 3.0F));
        Rect left = row.cut_left(in_full ? side : names + 10).inset(10, 0);
        const Rect name = left.cut_left(names);
        row.w = std::min(row.w, lanes_width(geometry) + kCountColumn);
        const Rect right = row.cut_right(in_full ? kCountColumn : 10);
        if (pitch >= 15 ||
            warp / columns % static_cast<u32>(std::max(4.0F, std::ceil(15 / pitch))) == 0)
            ui.label(Face::MonoSmall, name, chosen ? ui.theme.text : ui.theme.muted,
                     ui.tr("warp {}", warp));
        if (!concealed && in_full) draw_history(ui, left, exhibit, steps_[warp], longest);

        const Step* now =
            exhibit.moment().is_end() ? nullptr : last_step(steps_[warp], exhibit.moment());
        LaneRow lanes{exhibit.block(),
                      warp,
                      now == nullptr ? 0 : now->mask,
                      false,
                      exhibit.subject(),
                      [&](ThreadId thread) {
                          const Dim3 at = geometry.block.position(geometry.index_in_block(thread));
                          return geometry.block.y > 1 ? fmt::format("{},{}", at.x, at.y)
                                                      : std::to_string(at.x);
                      }};
        if (exhibit.moment().is_end()) lanes.active = geometry.lanes_of(warp);
        const ThreadId hovered = draw_lanes(ui, row, exhibit, lanes);
        const std::string state =
            now != nullptr
                ? ui.tr("line {}", now->place.line)
                : ui.count(static_cast<u64>(std::popcount(lanes.active)), "{} lane", "{} lanes");
        if (pitch >= 15 && in_full)
            ui.label(Face::Small, right.inset(8, 0), ui.theme.muted, state, Align::Right);
        if (press.hovered && hovered != kNone) exhibit.hover({.thread = hovered});
        if (press.clicked)
            clicked = {.thread =
                           hovered != kNone ? hovered : geometry.thread(exhibit.block(), warp, 0)};
    }
    return clicked;
}

std::optional<Pick> WarpsView::draw_steps(Ui& ui, Rect area, float side, Exhibit& exhibit) {
    const Geometry& geometry = exhibit.geometry();
    const u32 warp = geometry.warp_of(exhibit.subject());
    const std::vector<const Step*>& steps = steps_[warp];
    const float pitch =
        std::clamp(std::floor(area.h / static_cast<float>(std::max<size_t>(steps.size(), 1))),
                   kLeastRow, kLargestRow);
    const auto is_subject = [&](const Step* step) {
        return exhibit.moment().is_end() ? step->place.same_line({0, exhibit.options.line})
                                         : step == exhibit.step();
    };
    if (const auto found = std::ranges::find_if(steps, is_subject);
        found != steps.end() && std::exchange(revealed_, *found) != *found) {
        const float top = static_cast<float>(found - steps.begin()) * pitch;
        scroller_.reveal(top - pitch, top + 4 * pitch);
    }
    std::optional<Pick> clicked;
    scroller_.draw_rows(ui, "steps", area, steps.size(), pitch, [&](size_t index, Rect row) {
        const Step& step = *steps[index];
        const Press press = ui.press(fmt::format("step/{}", index), row, Role::Picture);
        if (&step == exhibit.step() || press.hovered)
            ui.fill(row, &step == exhibit.step() ? ui.theme.chosen : ui.theme.card, 4);
        const Rect whole = row;
        Rect left = row.cut_left(side).inset(10, 0);
        ui.label(Face::MonoSmall, left.cut_left(30, 12), ui.theme.faint,
                 std::to_string(step.place.line), Align::Right);
        code_label(ui, Face::MonoSmall, left, source_line(exhibit.report(), step.place));
        const int active = std::popcount(step.mask),
                  present = std::popcount(geometry.lanes_of(warp));
        const bool faulted = step.fault != Fault::None;
        row.w = std::min(row.w, lanes_width(geometry) + kCountColumn);
        const Colour ink = active < present ? ui.theme.warning : ui.theme.muted;
        ui.label(Face::Small, row.cut_right(kCountColumn).inset(8, 0),
                 faulted ? ui.theme.error : ink,
                 faulted ? ui.tr("{} missing", active) : ui.tr("{} of {}", active, present),
                 Align::Right);
        const ThreadId hovered =
            draw_lanes(ui, row.inset(0, 3), exhibit,
                       {step.block, warp, step.mask, faulted, exhibit.subject()});
        if (step.end_event > exhibit.moment().events) ui.fill(whole, faded(ui.theme.stage, 0.7F));
        if (press.hovered && hovered != kNone) exhibit.hover({.thread = hovered});
        if (press.clicked && hovered != kNone) clicked = {.thread = hovered};
        if (press.clicked) exhibit.seek_after(step);
    });
    return clicked;
}

std::optional<Pick> WarpsView::draw(Ui& ui, Rect area, Exhibit& exhibit) {
    const Geometry& geometry = exhibit.geometry();
    const Launch& launch = *exhibit.launch();
    std::optional<Pick> clicked;
    Rect head = area.cut_top(32, 2);
    u64 block = exhibit.block();
    const u64 blocks = std::min<u64>(geometry.grid.count(), kNone / geometry.block_threads());
    if (stepper(ui, "block", head, ui.tr("Block {}", position_text(geometry.grid, block)), block,
                blocks))
        exhibit.pick({.thread = static_cast<u32>(block) * geometry.block_threads() +
                                geometry.index_in_block(exhibit.subject())});
    const Rect room{area.x, area.y, area.w, area.h * 0.42F};
    const u32 columns = warp_columns(ui, geometry, room);
    if (launch.header.warps_modelled) {
        if (ui.hovering(head))
            ui.tooltip(
                ui.tr("This device does not report its warps, so the grouping is ours. What each "
                      "thread did is recorded."));
        label_left(ui, head, Face::Caps, ui.theme.warning, ui.tr("MODELLED"));
    }
    const std::string count = ui.count(geometry.block_warps(), "{} warp", "{} warps");
    ui.label(Face::Small, head, ui.theme.muted,
             dotted({ui.count(geometry.block_threads(), "{} thread", "{} threads"),
                     launch.header.language == Language::Cuda
                         ? count
                         : ui.tr("{} of {} lanes", count, geometry.warp_size),
                     ui.tr("numbers are {}",
                           in_words_of(ui.words,
                                       geometry.block.y > 1 ? "threadIdx.x, y" : "threadIdx.x")),
                     exhibit.options.concealed || columns > 1
                         ? ""
                         : ui.tr("bars show the active lanes at each step")}));
    gather(exhibit);

    // What narrow warps leave of a row goes to the code.
    const float side =
        std::clamp(std::max(area.w * 0.33F,
                            area.w - kCountColumn - 22 * static_cast<float>(geometry.warp_size)),
                   180.0F, 520.0F);
    const auto rows = static_cast<float>(divide_up<size_t>(steps_.size(), columns));
    const float height = std::min(rows * (rows <= 2 ? kLargestRow : 34),
                                  std::max(room.h, std::min(rows * 7, area.h * 0.6F)));
    if (const auto pick = draw_warps(ui, area.cut_top(height, 8), side, columns, exhibit))
        clicked = pick;
    if (exhibit.options.concealed) {
        draw_placeholder(ui, area, ui.tr("The masks show when you have answered"));
        return clicked;
    }
    if (!launch.has_detail(exhibit.block())) {
        draw_placeholder(ui, area, ui.tr("This block's steps were not kept"),
                         traced_part(ui, launch));
        return clicked;
    }
    head = area.cut_top(30, 2);
    label_left(ui, head, Face::Strong, ui.theme.text,
               ui.tr("Warp {}, line by line", geometry.warp_of(exhibit.subject())), 20);
    legend_entry(ui, head, thread_colour(exhibit, exhibit.subject()), ui.tr("active"));
    ui.outline(head.cut_left(16, 7).with_height(16), ui.theme.faint, 3);
    const bool cut = std::ranges::binary_search(launch.cut_blocks, exhibit.block());
    ui.label(Face::Small, head, ui.theme.muted,
             dotted({ui.tr("masked off"), ui.tr("time runs down"),
                     cut ? ui.tr("only the first steps were kept") : ""}));
    if (const auto pick = draw_steps(ui, area, side, exhibit)) clicked = pick;
    return clicked;
}

}  // namespace ww
