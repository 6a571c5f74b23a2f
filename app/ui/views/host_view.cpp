#include "ui/views/host_view.h"

#include "base/text.h"
#include "ui/views/call_stepper.h"
#include "ui/views/captions.h"
#include "ui/views/host_memory.h"

namespace ww {
namespace {

constexpr float kRow = 28, kLane = 22;
/// Further streams share the last lane.
constexpr u32 kMostLanes = 8;

u32 lane_of(const HostCall& call) { return std::min(call.stream, kMostLanes - 1); }

bool is_device_work(const HostCall& call) {
    return call.error.empty() && (call.kind == HostCall::Launch || call.kind == HostCall::Copy ||
                                  call.kind == HostCall::Fill);
}

std::string call_text(const Report& report, const HostCall& call) {
    if (call.launch >= report.launches.size()) return call.name;
    const Geometry& geometry = report.launches[call.launch].header.geometry;
    return fmt::format("{}<<<{}, {}>>>", call.name, extent_text(geometry.grid),
                       extent_text(geometry.block));
}

}  // namespace

std::vector<u32> awaiting_calls(std::span<const HostCall> calls) {
    std::vector<u32> awaited(calls.size(), kNone);
    std::map<u32, std::vector<u32>> pending;
    for (u32 i = 0; i < calls.size(); ++i) {
        const HostCall& call = calls[i];
        if (!call.waits) {
            if (is_device_work(call)) pending[call.stream].push_back(i);
            if (is_device_work(call)) awaited[i] = static_cast<u32>(calls.size());
            continue;
        }
        for (auto& [stream, work] : pending) {
            if (!call.all_streams && stream != call.stream) continue;
            for (const u32 each : std::exchange(work, {})) awaited[each] = i;
        }
    }
    return awaited;
}

void HostView::choose(Exhibit& exhibit, u64 index) {
    const HostCall& call = exhibit.report().host_calls[chosen_ = index];
    calls_.reveal(static_cast<float>(index) * kRow - kRow, static_cast<float>(index + 2) * kRow);
    exhibit.choose_launch(call.launch);
    edition_ = exhibit.edition();
    line_ = exhibit.options.line = call.place.file == 0 ? call.place.line : 0;
}

void HostView::follow(Exhibit& exhibit) {
    if (edition_ == exhibit.edition() && line_ == exhibit.options.line) return;
    const std::vector<HostCall>& calls = exhibit.report().host_calls;
    edition_ = exhibit.edition();
    line_ = exhibit.options.line;
    awaited_at_ = awaiting_calls(calls);
    busy_.assign(calls.size(), 0);
    streams_ = 1;
    std::array<u32, kMostLanes> until{};
    for (u32 i = 0; i < calls.size(); ++i) {
        streams_ = std::max(streams_, lane_of(calls[i]) + 1);
        if (awaited_at_[i] != kNone)
            until[lane_of(calls[i])] = std::max(until[lane_of(calls[i])], awaited_at_[i]);
        for (u32 lane = 0; lane < kMostLanes; ++lane)
            busy_[i] |= static_cast<u8>(i < until[lane] ? 1U << lane : 0);
    }
    auto found = std::ranges::find_if(calls, [&](const HostCall& call) {
        return line_ != 0 && call.place.same_line({0, line_}) &&
               (call.launch == kNone || call.launch == exhibit.launch_index());
    });
    if (found == calls.end())
        found = std::ranges::find(calls, exhibit.launch_index(), &HostCall::launch);
    chosen_ = found == calls.end() ? 0 : static_cast<u64>(found - calls.begin());
    calls_.reveal(static_cast<float>(chosen_) * kRow - kRow,
                  static_cast<float>(chosen_ + 4) * kRow);
}

/// The host's line, and beside it a line for each stream for as long as it may be at work.
void HostView::draw_streams(Ui& ui, Rect cell, const Report& report, u32 index) const {
    const HostCall& call = report.host_calls[index];
    const Point host{cell.x + kLane / 2, cell.centre().y};
    const auto lane_at = [&](u32 lane) {
        return host + Point{kLane * (static_cast<float>(lane) + 1.4F), 0};
    };
    const u8 before = index == 0 ? 0 : busy_[index - 1];
    ui.fill({host.x - 1, cell.y, 2, cell.h}, ui.theme.faint);
    for (u32 lane = 0; lane < streams_; ++lane) {
        const Colour colour = colour_of(hue(lane));
        const Point at = lane_at(lane);
        const bool own = is_device_work(call) && lane_of(call) == lane,
                   awaited = has_bit(before, lane) && !has_bit(busy_[index], lane);
        if (has_bit(before, lane)) ui.fill({at.x - 2, cell.y, 4, cell.h / 2}, colour);
        if (has_bit(busy_[index], lane)) ui.fill({at.x - 2, at.y, 4, cell.h / 2}, colour);
        if (own || awaited)
            ui.fill({host.x, at.y - 1, at.x - host.x + 2, 2},
                    call.waits ? ui.theme.warning : colour);
        if (own && call.kind == HostCall::Launch)
            ui.fill(square_at(at, 13), colour, 3);
        else if (own)
            ui.disc(at, 5.5F, colour);
    }
    if (call.waits)
        ui.fill(square_at(host, 12).inset(0, -3), ui.theme.warning, 2);
    else
        ui.disc(host, 3.5F, ui.theme.muted);
}

void HostView::draw_call(Ui& ui, Rect row, Exhibit& exhibit, u32 index) {
    const Report& report = exhibit.report();
    const HostCall& call = report.host_calls[index];
    const Press press = ui.press(fmt::format("call/{}", index), row);
    if (index == chosen_ || press.hovered)
        ui.fill(row, index == chosen_ ? ui.theme.chosen : ui.theme.card, 4);
    if (press.hovered) ui.tooltip(std::string(source_line(report, call.place)));
    if (press.clicked) choose(exhibit, index);
    row = row.inset(8, 0);
    draw_streams(ui, row.cut_left(kLane * (static_cast<float>(streams_) + 1.4F), 2), report, index);
    ui.label(Face::MonoSmall, row.cut_left(28, 12), ui.theme.faint,
             call.place.line == 0 ? "" : std::to_string(call.place.line), Align::Right);
    row.cut_right(6);
    const std::string stream = call.stream == 0 ? "" : ui.tr("stream {}", call.stream);
    if (!call.error.empty())
        label_right(ui, row, Face::Small, ui.theme.error, call.error);
    else if (call.waits)
        label_right(ui, row, Face::Small, ui.theme.warning, dotted({stream, ui.tr("host waits")}));
    else if (is_device_work(call))
        label_right(ui, row, Face::Small, ui.theme.muted, dotted({stream, ui.tr("host goes on")}));
    label_left(ui, row, Face::MonoSmall,
               call.kind == HostCall::Other ? ui.theme.muted : ui.theme.text,
               call_text(report, call));
    ui.label(Face::Small, row, ui.theme.muted,
             dotted({call_subject(report, call),
                     call.bytes == 0 ? "" : ui.translation.message(byte_size(call.bytes))}));
}

void HostView::draw(Ui& ui, Rect area, Exhibit& exhibit) {
    const Report& report = exhibit.report();
    follow(exhibit);
    const size_t count = report.host_calls.size();
    Rect side = area.w < kNarrowView
                    ? Rect{}
                    : area.cut_right(std::clamp(area.w * 0.42F, 360.0F, 640.0F), 28);
    output_.draw_below(
        ui, side, report, exhibit.edition(),
        chosen_ + 1 < count ? report.host_calls[chosen_ + 1].printed : std::string::npos);
    if (report.cpu)
        return draw_placeholder(ui, area, ui.tr("This program needs no device, and calls none"));
    if (count == 0)
        return draw_placeholder(ui, area,
                                report.whole_program ? ui.tr("The program made no {} call",
                                                             name_of(api_of(report.language)))
                                                     : ui.tr("This kernel has no host program"));

    Rect head = area.cut_top(32, 2);
    if (const auto call = call_stepper(ui, head, exhibit, chosen_)) choose(exhibit, *call);
    ui.label(Face::Small, head, ui.theme.muted,
             ui.tr("in order, not to scale · coloured lines are the device's work"));
    calls_.draw_rows(ui, "calls", area, count, kRow, [&](size_t index, Rect row) {
        draw_call(ui, row, exhibit, static_cast<u32>(index));
    });
    if (!side.empty())
        memories_.draw(ui, "memories", side, 2,
                       [&](Column& column) { draw_memories(ui, column, report, chosen_); });
}

}  // namespace ww
