#include "ui/views/cache_view.h"

#include "base/text.h"
#include "ui/model/shown_buffers.h"
#include "ui/views/captions.h"
#include "ui/views/cells.h"
#include "ui/views/lanes.h"
#include "ui/views/legend.h"

namespace ww {
namespace {

/// Returns the element under the mouse, or -1.
i64 draw_line(Ui& ui, Rect area, Exhibit& exhibit, const Buffer& buffer, const ElementMap& map,
              u64 line, u32 handovers) {
    const u32 bytes = exhibit.report().cpu->cache_line_bytes, size = size_of(buffer.type),
              places = bytes / size;
    const i64 first =
        (static_cast<i64>(line * bytes) - static_cast<i64>(buffer.address % bytes)) / size;
    ui.label(Face::MonoSmall, area.cut_left(52, 10), ui.theme.muted,
             std::to_string(std::max<i64>(first, 0)), Align::Right);
    const Rect note = area.cut_right(128, 14);
    const float pitch = area.w / static_cast<float>(places);
    std::set<u32> writers;
    i64 pointed = -1;
    for (u32 place = 0; place < places; ++place) {
        const auto element = static_cast<u64>(first + place);
        if (element >= map.mapped) continue;
        const Rect cell =
            Rect{area.x + pitch * static_cast<float>(place), area.y, pitch, area.h}.inset(
                pitch > 8 ? 1.5F : 0, 5);
        const ThreadId writer = writer_of(map, element), reader = reader_of(map, element);
        const CellKind unwritten = reader != kNone ? CellKind::Pale : CellKind::Blank;
        const ThreadId owner = writer != kNone ? writer : reader;
        const Colour colour =
            cell_of_kind(writer != kNone ? CellKind::Filled : unwritten,
                         owner == kNone ? 0 : numbered_colour(exhibit.geometry().block_of(owner)),
                         ui.theme)
                .colour();
        ui.fill(cell, colour, pitch > 14 ? 3 : 0);
        if (writer != kNone) writers.insert(exhibit.geometry().block_of(writer));
        if (writer != kNone && pitch > 18)
            ui.label(pitch > 28 ? Face::MonoSmall : Face::MonoTiny, cell, ink_on(colour),
                     std::to_string(exhibit.geometry().block_of(writer)), Align::Centre);
        draw_shadow(ui, cell, exhibit, owner);
        if (cell.has(ui.mouse())) pointed = static_cast<i64>(element);
    }
    const bool contested = writers.size() > 1 || handovers > 0;
    ui.outline(area.inset(-4, 0), contested ? ui.theme.error : ui.theme.faint, 5,
               contested ? 2 : 1);
    if (contested)
        ui.label(Face::Small, note, ui.theme.error,
                 ui.count(handovers, "{} handover", "{} handovers"));
    return pointed;
}

}  // namespace

std::optional<Pick> CacheView::draw(Ui& ui, Rect area, Exhibit& exhibit) {
    const Report& report = exhibit.report();
    const std::vector<BufferId> shown = shown_buffers(exhibit);
    if (shown.empty()) return std::nullopt;
    const Buffer& buffer = report.buffers[shown[0]];
    const ElementMap& map = *exhibit.scene().map_of(shown[0]);
    const std::vector<u32>& handovers = exhibit.launch()->map_of(shown[0])->handovers;
    const u32 bytes = report.cpu->cache_line_bytes;
    const u64 lines =
        divide_up<u64>(buffer.address % bytes + map.mapped * size_of(buffer.type), bytes);

    Rect head = area.cut_top(32, 6), foot = area.cut_bottom(34, 6);
    label_left(ui, head, Face::Bold, ui.theme.text, buffer.name);
    ui.label(
        Face::Small, head, ui.theme.muted,
        dotted({type_text(buffer), ui.tr("{} cache lines of {} bytes", grouped(lines), bytes),
                ui.tr("{} passed between threads",
                      grouped(static_cast<u64>(
                          std::ranges::count_if(handovers, [](u32 count) { return count > 0; })))),
                buffer.row_addresses.empty() ? "" : ui.tr("drawn as if its rows were packed")}));
    for (const ElementMap* other : std::span(exhibit.scene().maps())
                                       .first(std::min<size_t>(exhibit.scene().maps().size(), 6))) {
        const std::string& name = report.buffers[other->buffer].name;
        if (button_right(ui, fmt::format("lines-of/{}", other->buffer), foot, 28, name,
                         other == &map ? Tone::Chosen : Tone::Plain))
            exhibit.options.buffers = {name};
    }
    legend_entry(ui, foot, numbered_colour(0), ui.tr("the thread that wrote it"));
    legend_entry(ui, foot, ui.theme.error,
                 ui.tr("a line that several threads write: each handover moves it between cores"));

    const u64 across = lines <= 10 ? 1 : std::max<u64>(static_cast<u64>(area.w / 600), 1);
    const float width = (area.w - 12) / static_cast<float>(across),
                height = lines <= 10 ? std::min(area.h / static_cast<float>(lines), 56.0F) : 32;
    std::optional<Pick> clicked;
    scroller_.draw_rows(
        ui, "cache", area, divide_up(lines, across), height, [&](size_t index, Rect row) {
            for (u64 line = index * across; line < std::min((index + 1) * across, lines); ++line) {
                const Rect place = row.cut_left(width).inset(0, 2);
                const Press press = ui.press(fmt::format("cache/{}", line), place, Role::Picture);
                const i64 element = draw_line(ui, place, exhibit, buffer, map, line,
                                              line < handovers.size() ? handovers[line] : 0);
                if (!press.hovered || element < 0) continue;
                exhibit.hover({.buffer = map.buffer, .element = element});
                if (press.clicked) clicked = {.buffer = map.buffer, .element = element};
            }
        });
    return clicked;
}

}  // namespace ww
