#include "ui/views/mapping_view.h"

#include <cmath>

#include "base/text.h"
#include "ui/editor/text_input.h"
#include "ui/kit/focus_ring.h"
#include "ui/kit/widgets.h"
#include "ui/model/shown_buffers.h"
#include "ui/views/arrangement.h"
#include "ui/views/captions.h"

namespace ww {
namespace {

constexpr size_t kMostLinks = 4;
constexpr float kRoomyTitle = 330;

/// A row of a flat block is a warp, or several where that would make a tall thin column.
/// A small block is one row, and so looks the same on every device.
u32 threads_a_row(const Geometry& geometry) {
    u32 row = geometry.block_threads() <= 16 ? 16 : geometry.warp_size;
    while (row < 32 && geometry.block_threads() > 2 * row * row) row *= 2;
    return row;
}

FieldShape shape_of(const Exhibit& exhibit, const Cells& cells, bool flat) {
    const u64 count = cells.cells.size();
    if (cells.buffer == kNone && exhibit.on_cpu() && exhibit.geometry().warp_size == 1)
        return {exhibit.geometry().grid, {}, count, 0, true};
    if (cells.buffer == kNone)
        return {exhibit.geometry().block, exhibit.geometry().grid, count,
                exhibit.on_cpu() ? exhibit.geometry().warp_size : threads_a_row(exhibit.geometry()),
                true};
    return buffer_field_shape(exhibit.report().buffers[cells.buffer], cells, flat);
}

std::string thread_number(const Exhibit& exhibit, bool with_y, ThreadId thread) {
    const Geometry& geometry = exhibit.geometry();
    if (exhibit.on_cpu() && geometry.warp_size == 1) {
        const std::string& name =
            exhibit.report().cpu->threads.at(exhibit.launch()->cpu_threads.at(thread)).name;
        return name.substr(name.rfind(' ') + 1);
    }
    if (exhibit.options.colour == ColourBy::Warp) return std::to_string(geometry.lane_of(thread));
    const Dim3 at = geometry.block.position(geometry.index_in_block(thread));
    return with_y ? fmt::format("{},{}", at.x, at.y) : std::to_string(at.x);
}

std::string element_number(Exhibit& exhibit, const Cells& cells, bool as_index, u64 cell) {
    if (as_index || cell >= cells.elements) return std::to_string(cells.index_of(cell));
    const Buffer& buffer = exhibit.report().buffers[cells.buffer];
    const ElementMap& map = *exhibit.scene().map_of(cells.buffer);
    if (exhibit.options.colour == ColourBy::Reads) return std::to_string(reads_of(map, cell));
    // What an output held before its first write means nothing.
    const ElementMap* at_end = exhibit.launch()->map_of(cells.buffer);
    if (cells.cells[cell].kind() == CellKind::Blank && at_end != nullptr && at_end->read == 0)
        return "";
    const auto bits = value_of(map, buffer, cell);
    return bits ? cell_value(buffer.type, *bits) : "";
}

/// The cell of a field that the highlight is most about.
std::optional<u64> key_cell(const Cells& cells, const Marks& marks) {
    for (const u8 bit : {Marks::kPicked, Marks::kWrite, Marks::kRead}) {
        for (const i64 index : marks.marked()) {
            if ((marks.at(index) & bit) != 0 && cells.cell_of(index) >= 0)
                return cells.cell_of(index);
        }
    }
    return std::nullopt;
}

const Marks& marks_of(Exhibit& exhibit, BufferId buffer) {
    static const Marks kEmpty;
    const Highlight& highlight = exhibit.highlight();
    if (buffer == kNone) return highlight.threads;
    return highlight.buffers.contains(buffer) ? highlight.buffers.at(buffer) : kEmpty;
}

}  // namespace

std::optional<Rect> MappingView::Pane::area_of(i64 index) const {
    const i64 cell = cells.cell_of(index);
    if (cell < 0) return std::nullopt;
    if (as_volume)
        return static_cast<u64>(cell) < cells.elements
                   ? std::optional(square_at(volume.cell_centre(static_cast<u64>(cell)), 0))
                   : std::nullopt;
    return plane.shows(static_cast<u64>(cell))
               ? std::optional(plane.cell_area(static_cast<u64>(cell)))
               : std::nullopt;
}

std::optional<Rect> MappingView::area_of(const Pick& pick) const {
    const auto pane = std::ranges::find(panes_, pick.buffer, &Pane::buffer);
    return pane == panes_.end()
               ? std::nullopt
               : (*pane)->area_of(pick.buffer == kNone ? pick.thread : pick.element);
}

void MappingView::reset() {
    for (auto& [name, pane] : kept_) pane.plane.show_all();
    volume_camera_ = {};
    reshaping_ = kNone;
}

void MappingView::choose_panes(Exhibit& exhibit, const Theme& theme) {
    const bool dims = exhibit.highlight().dims;
    if (const std::tuple key(exhibit.scene_version(), dims ? exhibit.highlight_version() : 0,
                             exhibit.options.colour, exhibit.options.concealed, theme);
        std::exchange(cells_key_, key) != key)
        cells_version_ = ++versions_;
    panes_.clear();
    const auto add = [&](BufferId buffer, bool flat) {
        std::string name =
            buffer == kNone ? "" : exhibit.report().buffers[buffer].name + (flat ? "/flat" : "/");
        while (std::ranges::count(panes_, &kept_[name]) > 0) name += "'";
        Pane& pane = *panes_.emplace_back(&kept_[name]);
        if (pane.version >= cells_version_ && pane.buffer == buffer) return;
        pane.buffer = buffer;
        pane.flat = flat;
        pane.version = ++versions_;
        pane.cells = buffer == kNone ? thread_cells(exhibit, theme)
                                     : buffer_cells(exhibit, buffer, exhibit.options.colour, theme);
        if (dims) dim_unmarked(pane.cells, marks_of(exhibit, buffer), theme);
    };
    add(kNone, false);
    const std::vector<BufferId> buffers = shown_buffers(exhibit);
    for (const BufferId buffer : buffers) add(buffer, false);
    const auto matrix = std::ranges::find_if(buffers, [&](BufferId buffer) {
        return exhibit.report().buffers[buffer].shape.rank() > 1;
    });
    if (exhibit.options.layout == Layout::Flat && matrix != buffers.end()) add(*matrix, true);
    std::erase_if(kept_,
                  [&](auto& entry) { return std::ranges::count(panes_, &entry.second) == 0; });
}

std::vector<Rect> MappingView::place_panes(Rect area, const Exhibit& exhibit) {
    std::vector<FieldShape> shapes;
    shapes.reserve(panes_.size());
    for (const Pane* pane : panes_) shapes.push_back(shape_of(exhibit, pane->cells, pane->flat));
    if (const std::tuple key(shapes, area, exhibit.options.layout);
        std::exchange(places_key_, key) == key)
        return places_;
    const bool ribbon = panes_.back()->flat;
    const Rect below =
        ribbon ? area.cut_bottom(shapes.back().count <= 64 ? 112 : area.h * 0.42F, 10) : Rect{};
    places_ = arrange_fields(std::span(shapes).first(shapes.size() - (ribbon ? 1 : 0)), area,
                             exhibit.options.layout == Layout::Volume);
    if (ribbon) places_.push_back(below);
    return places_;
}

void MappingView::draw_row_length(Ui& ui, Rect& row, Exhibit& exhibit, const Pane& pane,
                                  const std::string& name) {
    const Buffer& buffer = exhibit.report().buffers[pane.buffer];
    if (reshaping_ != pane.buffer) {
        if (!button_right(ui, name + "/shape", row, 28, ui.tr("Shape"), Tone::Quiet)) return;
        reshaping_ = pane.buffer;
        row_length_ = TextBuffer(std::to_string(buffer.shape.x));
        row_length_.select(0, row_length_.text().size());
        ui.focus = &row_length_;
    }
    if (text_field(ui, name + "/row", row.cut_right(90, 8).with_height(28), row_length_, ""))
        exhibit.reshape(pane.buffer, parse_number<u32>(row_length_.utf8()).value_or(0));
    label_right(ui, row, Face::Small, ui.theme.muted, ui.tr("elements a row"));
    if (ui.focus != &row_length_ || ui.take_key(Key::Enter)) reshaping_ = kNone;
}

void MappingView::draw_title(Ui& ui, Rect row, Exhibit& exhibit, Pane& pane,
                             const FieldContent& content) {
    CellField& plane = pane.plane;
    // A short title has room for the buttons only while the mouse is there.
    const bool roomy = row.w >= kRoomyTitle,
               attended = roomy || row.has(ui.mouse()) || !ui.focus_ring().name().empty();
    if (!ui.still && !pane.as_volume && (plane.zoomed() || (attended && !plane.shows_numbers()))) {
        if (icon_button(ui, content.name + "/in", row.cut_right(28), Icon::Plus,
                        ui.tr("Zoom in (or turn the wheel)")))
            plane.zoom_by(2, key_cell(pane.cells, *content.marks));
        if (icon_button(ui, content.name + "/out", row.cut_right(28, 4), Icon::Minus,
                        ui.tr("Zoom out"), plane.zoomed()))
            plane.zoom_by(0.5);
        if (plane.zoomed() &&
            button_right(ui, content.name + "/all", row, 28, ui.tr("Fit"), Tone::Quiet))
            plane.show_all();
    }
    const bool numbered = !pane.as_volume && plane.shows_numbers();
    std::string text;
    if (pane.buffer == kNone) {
        label_left(ui, row, Face::Bold, ui.theme.text,
                   exhibit.on_cpu() && exhibit.report().cpu->ranks == exhibit.geometry().grid.x
                       ? ui.tr("Ranks")
                       : ui.tr("Threads"));
        const bool with_y = contains(content.number(0), ",");
        const std::string meaning =
            exhibit.options.colour == ColourBy::Warp
                ? ui.tr("numbers are lanes")
                : ui.tr("numbers are {}",
                        in_words_of(ui.words, with_y ? "threadIdx.x, y" : "threadIdx.x"));
        text = dotted({threads_summary(ui, exhibit), numbered && !exhibit.on_cpu() ? meaning : ""});
    } else {
        const Buffer& buffer = exhibit.report().buffers[pane.buffer];
        if (!buffer.shape_known && !pane.flat && !ui.still &&
            (attended || reshaping_ == pane.buffer))
            draw_row_length(ui, row, exhibit, pane, content.name);
        label_left(ui, row, Face::Bold, ui.theme.text, buffer.name);
        std::string meaning = exhibit.options.colour == ColourBy::Reads
                                  ? ui.tr("numbers are reads")
                                  : ui.tr("numbers are values");
        if (exhibit.options.concealed || pane.flat) meaning = ui.tr("numbers are indices");
        text = pane.flat
                   ? dotted({ui.tr("as it lies in memory"), ui.tr("a bar starts each row"),
                             numbered ? meaning : ""})
                   : dotted({roomy || exhibit.options.concealed ? type_text(buffer) : "",
                             buffer_summary(ui, exhibit, pane.buffer), numbered ? meaning : ""});
    }
    // Whole phrases give way to the tooltip, in place of half a word.
    std::string shown = text;
    while (ui.width(Face::Small, shown) > row.w && contains(shown, " · "))
        shown.resize(shown.rfind(" · "));
    ui.label(Face::Small, row, ui.theme.muted, shown);
    if (ui.width(Face::Small, text) > row.w && ui.hovering(row)) ui.tooltip(text);
}

std::optional<Pick> MappingView::draw_pane(Ui& ui, Rect area, Exhibit& exhibit, Pane& pane) {
    const Highlight& highlight = exhibit.highlight();
    const Buffer* buffer = pane.buffer == kNone ? nullptr : &exhibit.report().buffers[pane.buffer];
    FieldContent content{.name = buffer == nullptr
                                     ? "threads"
                                     : fmt::format("buffer/{}/{}{}", buffer->name, pane.buffer,
                                                   pane.flat ? "/flat" : ""),
                         .cells = &pane.cells,
                         .version = pane.version,
                         .shape = shape_of(exhibit, pane.cells, pane.flat),
                         .marks = &marks_of(exhibit, pane.buffer),
                         .reader = buffer == nullptr || highlight.thread == kNone
                                       ? 0
                                       : thread_colour(exhibit, highlight.thread),
                         .matrix_row = buffer != nullptr && pane.flat ? buffer->shape.x : 0};
    content.number = [&](u64 cell) {
        if (buffer != nullptr)
            return element_number(exhibit, pane.cells, exhibit.options.concealed || pane.flat,
                                  cell);
        return thread_number(exhibit,
                             exhibit.geometry().block.y > 1 && pane.plane.cell_size() >= 33,
                             static_cast<ThreadId>(cell));
    };
    content.numbers_idle = exhibit.on_cpu();
    content.dims = exhibit.spotlit() && highlight.dims;
    content.tile_name = [&](u32 block) {
        return exhibit.on_cpu() && exhibit.geometry().warp_size == 1
                   ? ""
                   : block_title(ui, exhibit, block);
    };
    const Rect title = area.cut_top(kFieldTitle);
    pane.as_volume = exhibit.options.layout == Layout::Volume &&
                     content.shape.block.z * content.shape.grid.z > 1;
    const FieldPointer pointer = pane.as_volume
                                     ? pane.volume.draw(ui, area, content, volume_camera_)
                                     : pane.plane.draw(ui, area, content);
    draw_title(ui, title, exhibit, pane, content);
    if (pointer.cell < 0) return pointer.clicked ? std::optional(Pick{}) : std::nullopt;

    const i64 index = pane.cells.index_of(static_cast<u64>(pointer.cell));
    const Pick pick = buffer == nullptr ? Pick{.thread = static_cast<ThreadId>(index)}
                                        : Pick{.buffer = pane.buffer, .element = index};
    // After a click the pick shows, which for a wrong answer is another cell.
    if (ui.mouse_is_awake() || (pointer.by_keys && !pointer.clicked)) exhibit.hover(pick);
    if (exhibit.options.concealed)
        ui.tooltip(buffer == nullptr ? thread_title(ui, exhibit, pick.thread)
                                     : element_text(*buffer, index));
    return pointer.clicked ? std::optional(pick) : std::nullopt;
}

void MappingView::draw_links(Ui& ui, Rect area, Exhibit& exhibit) const {
    const Ui::Clip clip(ui, area);
    for (const Pane* pane : std::span(panes_).subspan(1)) {
        std::array<std::set<std::pair<ThreadId, i64>>, 2> reads_and_writes;
        for (const Touch& touch : exhibit.highlight().touches) {
            auto& links = reads_and_writes[touch.writes() ? 1 : 0];
            if (touch.buffer == pane->buffer && links.size() <= kMostLinks)
                links.emplace(touch.thread, touch.element);
        }
        for (const auto& links : reads_and_writes) {
            const bool writes = &links == &reads_and_writes[1];
            if (links.size() > (writes ? kMostLinks : kMostLinks - 1)) continue;
            for (const auto& [thread, element] : links) {
                const auto from = panes_[0]->area_of(thread), to = pane->area_of(element);
                if (!from || !to) continue;
                const bool below = to->y - from->y > std::abs(to->x - from->x) / 2 || pane->flat;
                const Point start{from->centre().x, below ? from->bottom() : from->y},
                    end{to->centre().x, to->y};
                const float lift =
                    std::min(std::abs(end.x - start.x) / 6,
                             std::max(std::min(start.y, end.y) - area.y - kFieldTitle + 6, 0.0F));
                const Point way = end - start;
                const Point pull_from = below ? start + Point{0, way.y / 2}
                                              : start + Point{way.x / 3, -lift},
                            pull_to =
                                below ? end - Point{0, way.y / 2} : end - Point{way.x / 3, lift};
                ui.curve(start, pull_from, pull_to, end, faded(ui.theme.stage, 0.55F),
                         writes ? 4.5F : 3);
                ui.curve(start, pull_from, pull_to, end, faded(ui.theme.text, writes ? 1 : 0.7F),
                         writes ? 2 : 1.2F);
            }
        }
    }
}

void MappingView::draw_footer(Ui& ui, Rect row, Exhibit& exhibit) {
    const std::vector<BufferId> shown = shown_buffers(exhibit);
    const Report& report = exhibit.report();
    const auto maps =
        std::span(exhibit.scene().maps()).first(ui.still ? 0 : exhibit.scene().maps().size());
    const bool stacked = row.w < kNarrowView && maps.size() > 1;
    Rect chips = stacked ? row.cut_bottom(30) : row.cut_right(maps.size() > 1 ? row.w / 2 : 0);
    // Where not all fit, the first are the likelier to be wanted.
    size_t fitting = 0;
    for (float room = chips.w - 48; maps.size() > 1 && fitting < maps.size(); ++fitting) {
        room -= button_width(ui, report.buffers[maps[fitting]->buffer].name) + 8;
        if (room < 0) break;
    }
    for (size_t i = fitting; i-- > 0;) {
        const BufferId id = maps[i]->buffer;
        const bool on = std::ranges::count(shown, id) > 0;
        if (!button_right(
                ui,
                fmt::format("show/{}", report.buffers[id].name) +
                    (report.buffer_named(report.buffers[id].name) == id ? "" : std::to_string(id)),
                chips, 28, report.buffers[id].name, on ? Tone::Chosen : Tone::Plain))
            continue;
        exhibit.options.buffers.clear();
        for (const ElementMap* map : maps) {
            if ((std::ranges::count(shown, map->buffer) > 0) != (map->buffer == id))
                exhibit.options.buffers.push_back(report.buffers[map->buffer].name);
        }
    }
    if (maps.size() > 1) label_right(ui, chips, Face::Small, ui.theme.muted, ui.tr("Show"));
    if (!stacked) row.w += chips.w;
    if (!ui.still && std::ranges::any_of(panes_, &Pane::as_volume)) {
        u32 slices = exhibit.geometry().block.z * exhibit.geometry().grid.z;
        for (const BufferId id : shown) slices = std::max(slices, report.buffers[id].shape.z);
        i64 peeled = volume_camera_.peeled;
        slider(ui, "peel", row.cut_right(150, 8), peeled, i64{slices} - 1);
        volume_camera_.peeled = static_cast<u32>(peeled);
        label_right(ui, row, Face::Small, ui.theme.muted,
                    ui.tr("Drag to turn · from z = {}", peeled));
    }
    std::vector<const Cells*> fields;
    for (const Pane* pane : panes_) {
        if (!pane->flat) fields.push_back(&pane->cells);
    }
    legend_.draw(ui, row, exhibit, fields);
}

/// When one field is zoomed in, a pick brings the others to the same place.
void MappingView::follow_pick(Exhibit& exhibit) {
    if (std::exchange(picks_, exhibit.picks()) == exhibit.picks()) return;
    double size = 0;
    for (const Pane* pane : panes_)
        size = std::max(size, pane->plane.zoomed() ? pane->plane.cell_size() : 0);
    for (Pane* pane : panes_) {
        const auto cell = key_cell(pane->cells, marks_of(exhibit, pane->buffer));
        if (size > 0 && cell && (!pane->plane.shows(*cell) || pane->plane.cell_size() < size / 2))
            pane->plane.look_at(*cell, size);
    }
}

std::optional<Pick> MappingView::draw(Ui& ui, Rect area, Exhibit& exhibit) {
    choose_panes(exhibit, ui.theme);
    follow_pick(exhibit);
    const Rect footer = area.cut_bottom(area.w < kNarrowView ? 56 : 34, 6);
    const std::vector<Rect> places = place_panes(area, exhibit);
    std::optional<Pick> clicked;
    for (size_t i = 0; i < panes_.size(); ++i) {
        if (const auto pick = draw_pane(ui, places[i], exhibit, *panes_[i])) clicked = pick;
    }
    draw_links(ui, area, exhibit);
    draw_footer(ui, footer, exhibit);
    return clicked;
}

}  // namespace ww
