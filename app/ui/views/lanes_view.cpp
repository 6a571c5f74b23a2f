#include "ui/views/lanes_view.h"

#include "base/text.h"
#include "ui/text/syntax.h"
#include "ui/text/wrapped_text.h"
#include "ui/views/captions.h"
#include "ui/views/cells.h"

namespace ww {
namespace {

constexpr float kRow = 28;

/// One access, lane by lane.
struct Register {
    Register(const Exhibit& exhibit, u32 index)
        : trace(exhibit.launch()->detail),
          event(trace.events[index]),
          site(exhibit.launch()->header.sites[event.site]),
          buffer(exhibit.report().buffers[event.buffer]),
          lanes(std::max(site.lanes, event.column_length())) {}

    i64 element(u32 lane) const { return element_at(buffer, trace.column(event)[lane]); }
    bool inside(u32 lane) const { return static_cast<u64>(element(lane)) < buffer.elements(); }
    std::string value(u32 lane) const {
        const u32 size = size_of(buffer.type);
        return has_bit(event.mask, lane) && event.performed() && event.size >= size
                   ? cell_value(buffer.type, trace.value(event, lane, 0, size))
                   : "";
    }
    bool is_scattered() const {
        const auto first = static_cast<u32>(std::countr_zero(event.mask));
        for (const u32 lane : Bits(event.mask)) {
            if (trace.column(event)[lane] - trace.column(event)[first] !=
                u64{lane - first} * event.size)
                return true;
        }
        return false;
    }
    std::string name(const Ui& ui) const {
        const std::string scattered = event.writes() ? ui.tr("scatter") : ui.tr("gather"),
                          plain = event.writes() ? ui.tr("store") : ui.tr("load");
        return fmt::format(
            "{} {}", is_scattered() ? scattered : plain,
            element_text(buffer, element(static_cast<u32>(std::countr_zero(event.mask)))));
    }

    const Trace& trace;
    const Event& event;
    const Site& site;
    const Buffer& buffer;
    u32 lanes;
};

void draw_number(Ui& ui, Rect cell, Colour ink, const std::string& text) {
    for (const Face face : {Face::MonoSmall, Face::MonoTiny, Face::MonoMicro}) {
        if (ui.width(face, text) <= cell.w - 2)
            return void(ui.label(face, cell, ink, text, Align::Centre));
    }
}

Rect slot(Rect row, float pitch, i64 index) {
    return {row.x + pitch * static_cast<float>(index), row.y, pitch - std::min(pitch / 8, 3.0F),
            row.h};
}

Colour lane_colour(const Ui& ui, const Register& access, u32 lane) {
    return access.inside(lane) && access.event.fault != Fault::Misaligned
               ? numbered_colour(access.event.writes() ? 1 : 0)
               : cell_of_kind(CellKind::Fault, 0, ui.theme).colour();
}

void draw_register(Ui& ui, Rect row, float pitch, const Register& access) {
    for (u32 lane = 0; lane < access.lanes; ++lane) {
        const Rect cell = slot(row, pitch, lane);
        if (!has_bit(access.event.mask, lane)) {
            ui.outline(cell, ui.theme.faint, 3);
            continue;
        }
        const Colour colour = lane_colour(ui, access, lane);
        ui.fill(cell, colour, 3);
        draw_number(ui, cell, ink_on(colour), access.value(lane));
    }
}

}  // namespace

void LanesView::follow(Exhibit& exhibit) {
    const u32 line = exhibit.picked().line != 0 ? exhibit.picked().line : exhibit.options.line;
    if (const std::tuple key(exhibit.edition(), exhibit.block(), exhibit.moment(), line);
        std::exchange(followed_, key) == key)
        return;
    const Launch& launch = *exhibit.launch();
    accesses_.clear();
    for (u32 i = 0; i < launch.detail.events.size(); ++i) {
        const Event& event = launch.detail.events[i];
        if (event.block == exhibit.block() && event.is_access() && event.buffer != kNone &&
            event.mask != 0)
            accesses_.push_back(i);
    }
    const auto on_line = std::ranges::find_if(accesses_, [&](u32 i) {
        return launch.header.sites[launch.detail.events[i].site].place.same_line({0, line});
    });
    if (exhibit.moment().is_end())
        chosen_ = on_line == accesses_.end() ? 0 : static_cast<u64>(on_line - accesses_.begin());
    else
        chosen_ =
            std::max<u64>(
                static_cast<u64>(std::ranges::lower_bound(accesses_, exhibit.moment().events) -
                                 accesses_.begin()),
                1) -
            1;
    list_.reveal(static_cast<float>(chosen_) * kRow, static_cast<float>(chosen_ + 3) * kRow);
}

/// The register over the stretch of its array that it reaches into.
std::optional<Pick> LanesView::draw_chosen(Ui& ui, Rect area, Exhibit& exhibit) {
    const Register access(exhibit, accesses_[chosen_]);
    i64 low = std::numeric_limits<i64>::max(), high = std::numeric_limits<i64>::min();
    for (const u32 lane : Bits(access.event.mask))
        std::tie(low, high) =
            std::pair(std::min(low, access.element(lane)), std::max(high, access.element(lane)));
    const auto elements = static_cast<i64>(access.buffer.elements());
    const i64 count = std::clamp<i64>(
        std::max(high - low + 1,
                 std::min<i64>(elements + access.lanes, std::max<i64>(2 * access.lanes, 24))),
        access.lanes, 512);
    const i64 first = std::min(
        low, std::max<i64>(std::min((low + high - count) / 2, elements + access.lanes - count), 0));
    const float pitch = std::min(area.w / static_cast<float>(count), 64.0F),
                lane_pitch = access.is_scattered()
                                 ? std::min(area.w / static_cast<float>(access.lanes), 64.0F)
                                 : pitch;
    const Rect indices = area.cut_bottom(20), memory = area.cut_bottom(30);
    Rect held = area.cut_top(36);
    held.cut_left(access.is_scattered()
                      ? 0
                      : static_cast<float>(low - first - std::countr_zero(access.event.mask)) *
                            pitch);
    draw_register(ui, held, lane_pitch, access);
    ui.outline(
        Rect{held.x, held.y,
             lane_pitch * static_cast<float>(access.lanes) - std::min(lane_pitch / 8, 3.0F), held.h}
            .inset(-4),
        ui.theme.text, 6, 1.5F);

    const auto every = static_cast<i64>(std::bit_ceil(static_cast<u32>(34 / pitch) + 1));
    for (i64 index = first; index < std::min(first + count, std::max(elements, high + 1));
         ++index) {
        if (index >= 0 && index < elements)
            ui.fill(slot(memory, pitch, index - first),
                    cell_of_kind(CellKind::Blank, 0, ui.theme).colour(), pitch > 8 ? 3 : 0);
        if (index % every == 0)
            ui.label(Face::MonoTiny, slot(indices, pitch, index - first).inset(-20, 0),
                     ui.theme.muted, std::to_string(index), Align::Centre);
    }
    const Press press = ui.press("register", {held.x, held.y, held.w, held.h}, Role::Picture),
                below = ui.press("covered", memory, Role::Picture);
    std::optional<Pick> clicked;
    for (const u32 lane : Bits(access.event.mask)) {
        if (access.element(lane) >= first + count) continue;
        const Rect top = slot(held, lane_pitch, lane),
                   cell = slot(memory, pitch, access.element(lane) - first);
        const Point from{top.centre().x, top.bottom() + 4}, to{cell.centre().x, cell.y},
            pull{0, (to.y - from.y) / 2};
        const Colour colour = lane_colour(ui, access, lane);
        ui.curve(from, from + pull, to - pull, to, faded(colour, 0.8F), 1.5F);
        ui.fill(cell, colour, pitch > 8 ? 3 : 0);
        draw_number(ui, cell, ink_on(colour), access.value(lane));
        if (!(press.hovered && top.has(ui.mouse())) && !(below.hovered && cell.has(ui.mouse())))
            continue;
        ui.tooltip(
            dotted({ui.tr("lane {}", lane), element_text(access.buffer, access.element(lane)),
                    access.inside(lane) ? "" : ui.tr("out of bounds")}));
        if (press.clicked || below.clicked)
            clicked = {.thread = exhibit.geometry().thread(access.event.block, 0, lane)};
    }
    return clicked;
}

void LanesView::draw_access(Ui& ui, Rect row, Exhibit& exhibit, size_t index) {
    const Register access(exhibit, accesses_[index]);
    const Press press = ui.press(fmt::format("access/{}", index), row);
    if (index == chosen_ || press.hovered)
        ui.fill(row, index == chosen_ ? ui.theme.chosen : ui.theme.card, 4);
    if (press.clicked) chosen_ = index;
    row = row.inset(8, 0);
    row.cut_right(8);  // clear of the scroll bar
    ui.label(Face::MonoSmall, row.cut_left(28, 12), ui.theme.faint,
             std::to_string(access.site.place.line), Align::Right);
    ui.label(Face::MonoSmall, row.cut_left(std::min(row.w * 0.3F, 200.0F), 8),
             accesses_[index] < exhibit.moment().events ? ui.theme.text : ui.theme.faint,
             access.name(ui));
    const int active = std::popcount(access.event.mask);
    ui.label(Face::Small, row.cut_right(76, 8),
             active < static_cast<int>(access.lanes) ? ui.theme.warning : ui.theme.muted,
             access.lanes == 1 ? ui.tr("scalar") : ui.tr("{} of {}", active, access.lanes),
             Align::Right);
    draw_register(ui, row.inset(0, 3),
                  std::min(row.w / static_cast<float>(exhibit.geometry().warp_size), 60.0F),
                  access);
}

void LanesView::draw_assembly(Ui& ui, Rect area, const Exhibit& exhibit, Place line) {
    const CpuRun& run = *exhibit.report().cpu;
    Rect head = area.cut_top(32, 2);
    label_left(ui, head, Face::Strong, ui.theme.text, ui.tr("Line {}, compiled", line.line));
    ui.label(Face::Small, head, ui.theme.muted, ui.tr("optimised, without tracing"));
    draw_card(ui, area, ui.theme.panel, 8);
    assembly_.draw(ui, "assembly", area.inset(1), 14, [&](Column& column) {
        column.y += 10;
        // The vectoriser speaks of a loop at its first line, which is a little above the body.
        for (const CompiledLine& compiled : run.compiled) {
            if (compiled.place.file != line.file || line.line - compiled.place.line > 2) continue;
            for (const std::string& remark : compiled.remarks) {
                // Its way of saying that a loop has vectors already reads like a failure.
                if (exhibit.geometry().warp_size > 1 &&
                    contains(remark, "instruction return type cannot be vectorized"))
                    continue;
                paragraph(ui, column, Face::Small, ui.theme.accent,
                          dotted({ui.tr("line {}", compiled.place.line), remark}), 6);
            }
        }
        const auto found = std::ranges::find_if(
            run.compiled, [&](const CompiledLine& each) { return each.place.same_line(line); });
        if (found == run.compiled.end() || found->assembly.empty())
            return paragraph(ui, column, Face::Small, ui.theme.muted,
                             ui.tr("No instructions are listed for this line."));
        for (const std::string_view instruction : split(found->assembly, '\n')) {
            Rect row = column.next(21);
            const std::string text = replace_all(std::string(trim(instruction)), "\t", " ");
            const size_t space = std::min(text.find(' '), text.size());
            ui.label(
                Face::MonoSmall,
                row.cut_left(std::max(ui.width(Face::MonoSmall, text.substr(0, space)), 92.0F), 8),
                ui.theme.keyword, text.substr(0, space));
            ui.label(Face::MonoSmall, row, ui.theme.text,
                     trim(std::string_view(text).substr(space)));
        }
        column.y += 8;
    });
}

std::optional<Pick> LanesView::draw(Ui& ui, Rect area, Exhibit& exhibit) {
    follow(exhibit);
    const CpuRun& run = *exhibit.report().cpu;
    const Rect side = area.cut_right(std::clamp(area.w * 0.32F, 260.0F, 480.0F), 24);
    if (accesses_.empty()) {
        draw_placeholder(ui, area, ui.tr("No access of this thread was kept"));
        return std::nullopt;
    }
    Rect head = area.cut_top(32, 10);
    if (stepper(ui, "access", head,
                ui.tr("Access {} of {}", chosen_ + 1, grouped(accesses_.size())), chosen_,
                accesses_.size()))
        list_.reveal(static_cast<float>(chosen_) * kRow, static_cast<float>(chosen_ + 1) * kRow);
    const Register access(exhibit, accesses_[chosen_]);
    label_left(ui, head, Face::MonoSmall, ui.theme.text, access.name(ui));
    if (run.emulated) label_right(ui, head, Face::Caps, ui.theme.warning, ui.tr("EMULATED"));
    ui.label(Face::Small, head, ui.theme.muted,
             dotted({ui.tr("{} × {} bits = {} bits", access.lanes, 8 * access.event.size,
                           8 * access.event.size * access.lanes),
                     access.lanes > 1 ? run.instruction_set : "",
                     ui.tr("a hollow lane is masked off")}));
    const auto clicked = draw_chosen(
        ui, area.cut_top(std::clamp(area.h * 0.36F, 110.0F, 160.0F), 10).inset(6, 0), exhibit);
    list_.draw_rows(ui, "accesses", area, accesses_.size(), kRow,
                    [&](size_t index, Rect row) { draw_access(ui, row, exhibit, index); });
    draw_assembly(ui, side, exhibit,
                  exhibit.picked().line != 0 ? Place{0, exhibit.picked().line} : access.site.place);
    return clicked;
}

}  // namespace ww
