#include "ui/views/memory_view.h"

#include "analysis/traffic.h"
#include "base/text.h"
#include "ui/text/syntax.h"
#include "ui/views/captions.h"
#include "ui/views/legend.h"
#include "ui/views/request_wires.h"

namespace ww {
namespace {

constexpr float kRow = 27;

u64 global_requests(const Counters& counters) {
    return counters.global_load_requests + counters.global_store_requests;
}

Place place_of(const Launch& launch, u32 event) {
    return launch.header.sites[launch.detail.events[event].site].place;
}

/// The requests, and what each cost on average.
void draw_figures(Ui& ui, Rect& row, const Counters& counters) {
    const auto cell = [&](float width, Colour colour, const std::string& text) {
        ui.label(Face::MonoSmall, row.cut_right(width), colour, text, Align::Right);
    };
    const auto mean = [](u64 total, u64 count) {
        return count == 0
                   ? ""
                   : fmt::format("{:.3g}", static_cast<double>(total) / static_cast<double>(count));
    };
    const u64 sectors = counters.global_load_sectors + counters.global_store_sectors,
              passes = counters.shared_load_wavefronts + counters.shared_store_wavefronts;
    const u64 used = sectors == 0 ? 0 : counters.global_bytes_used * 100 / (sectors * kSectorBytes);
    cell(60, passes > counters.shared_requests ? ui.theme.warning : ui.theme.text,
         mean(passes, counters.shared_requests));
    cell(52, used < 75 ? ui.theme.warning : ui.theme.text,
         sectors == 0 ? "" : fmt::format("{}%", used));
    cell(64, ui.theme.text, mean(sectors, global_requests(counters)));
    const u64 requests = global_requests(counters) + counters.shared_requests;
    cell(84, requests == 0 ? ui.theme.muted : ui.theme.text,
         requests == 0 ? ui.tr("atomic") : grouped(requests));
}

}  // namespace

void MemoryView::go_to_line(Exhibit& exhibit, Place line) {
    const auto found = std::ranges::find_if(
        requests_, [&](u32 event) { return place_of(*exhibit.launch(), event).same_line(line); });
    if (found != requests_.end()) chosen_ = static_cast<u64>(found - requests_.begin());
}

void MemoryView::choose_request(Exhibit& exhibit) {
    const Launch& launch = *exhibit.launch();
    const u32 warp = exhibit.geometry().warp_of(exhibit.subject());
    const u32 line = exhibit.picked().line != 0 ? exhibit.picked().line : exhibit.options.line;
    const auto before = std::exchange(gathered_, {exhibit.edition(), exhibit.block(), warp});
    const size_t had = requests_.size();
    if (before != gathered_) {
        requests_.clear();
        for (u32 i = 0; i < launch.detail.events.size(); ++i) {
            const Event& event = launch.detail.events[i];
            if (event.block == exhibit.block() && event.warp == warp && event.performed() &&
                event.buffer != kNone &&
                exhibit.report().buffers[event.buffer].space != Space::Constant)
                requests_.push_back(i);
        }
    }
    // While the requests are as many as before, a slider or another warp keeps the choice.
    if (const std::pair key(exhibit.moment(), line);
        std::exchange(followed_, key) == key && requests_.size() == had)
        return;
    chosen_ = std::max<u64>(
                  static_cast<u64>(std::ranges::lower_bound(requests_, exhibit.moment().events) -
                                   requests_.begin()),
                  1) -
              1;
    if (!exhibit.moment().is_end()) return;
    chosen_ = 0;
    go_to_line(exhibit, {0, line});
}

void MemoryView::draw_head(Ui& ui, Rect area, Exhibit& exhibit) {
    const Geometry& geometry = exhibit.geometry();
    Rect row = area.cut_top(32);
    u64 warp = u64{exhibit.block()} * geometry.block_warps() + geometry.warp_of(exhibit.subject());
    if (stepper(ui, "warp", row,
                ui.tr("Warp {0} of block {1}", geometry.warp_of(exhibit.subject()),
                      position_text(geometry.grid, exhibit.block())),
                warp, std::min<u64>(geometry.warps(), kNone / geometry.warp_size)))
        exhibit.pick(
            {.thread = geometry.thread(static_cast<u32>(warp / geometry.block_warps()),
                                       static_cast<u32>(warp % geometry.block_warps()), 0)});
    if (requests_.empty()) return;
    stepper(ui, "request", row, ui.tr("Request {} of {}", chosen_ + 1, grouped(requests_.size())),
            chosen_, requests_.size());

    const Event& event = exhibit.launch()->detail.events[requests_[chosen_]];
    // In a narrow place the line of code must tell what the request is.
    if (row.w < 120) row.w = 0;
    const std::string& name = exhibit.report().buffers[event.buffer].name;
    const std::string plain =
        event.writes() ? ui.tr("store to {}", name) : ui.tr("load from {}", name);
    label_left(ui, row, Face::Label, ui.theme.text,
               event.kind == EventKind::Atomic ? ui.tr("atomic on {}", name) : plain);
    ui.label(Face::Small, row, ui.theme.muted,
             ui.count(event.size, "{} byte a lane", "{} bytes a lane"));
    const Place place = place_of(*exhibit.launch(), requests_[chosen_]);
    label_left(ui, area, Face::MonoSmall, ui.theme.faint, std::to_string(place.line));
    code_label(ui, Face::MonoSmall, area, source_line(exhibit.report(), place));
}

float MemoryView::draw_totals(Ui& ui, Rect area, Exhibit& exhibit) {
    const Launch& launch = *exhibit.launch();
    std::vector<const LineTotals*> lines;
    for (const LineTotals& line : launch.lines) {
        if (global_requests(line.counters) + line.counters.shared_requests +
                line.counters.atomic_operations >
            0)
            lines.push_back(&line);
    }
    area.h = std::min(area.h, 32 + kRow * static_cast<float>(lines.size() + 2));
    const float height = area.h;
    Rect title = area.cut_top(32), head = area.cut_top(kRow).inset(8, 0);
    label_left(ui, title, Face::Strong, ui.theme.text, ui.tr("By line"));
    ui.label(Face::Small, title, ui.theme.muted,
             launch.partly_traced ? traced_part(ui, launch)
                                  : ui.tr("whole launch · sectors and passes for each request"));
    if (ui.hovering(title) || ui.hovering(head))
        ui.tooltip(
            ui.tr("A request is one access of one warp. Sectors (global memory) and passes (shared "
                  "memory) are means for a request. A GPU's own compiler may merge accesses, and "
                  "then needs fewer."));
    for (const auto& [width, text] : {std::pair(60.0F, ui.tr("passes")),
                                      {52.0F, ui.tr("used")},
                                      {64.0F, ui.tr("sectors")},
                                      {84.0F, ui.tr("requests")}})
        ui.label(Face::Small, head.cut_right(width), ui.theme.muted, text, Align::Right);
    Rect foot = area.cut_bottom(kRow);
    draw_rule(ui, {foot.x, foot.y - 1, foot.w, 1});
    foot = foot.inset(8, 0);
    draw_figures(ui, foot, launch.counters);
    ui.label(Face::Small, foot, ui.theme.muted, ui.tr("all"));
    totals_.draw_rows(ui, "lines", area, lines.size(), kRow, [&](size_t index, Rect row) {
        const LineTotals& line = *lines[index];
        const Press press = ui.press(fmt::format("traffic/{}", index), row);
        const bool chosen =
            !requests_.empty() && place_of(launch, requests_[chosen_]).same_line(line.place);
        if (chosen || press.hovered) ui.fill(row, chosen ? ui.theme.chosen : ui.theme.card, 4);
        if (press.hovered) ui.tooltip(std::string(source_line(exhibit.report(), line.place)));
        if (press.clicked) go_to_line(exhibit, line.place);
        row = row.inset(8, 0);
        draw_figures(ui, row, line.counters);
        ui.label(Face::MonoSmall, row.cut_left(26, 8), ui.theme.muted,
                 std::to_string(line.place.line), Align::Right);
        if (row.w > 40)
            code_label(ui, Face::MonoSmall, row, source_line(exhibit.report(), line.place));
    });
    return height;
}

void MemoryView::draw_reads(Ui& ui, Rect area, Exhibit& exhibit, BufferId id) {
    // Of the request's buffer, or else of the first that was read.
    const Scene& scene = exhibit.scene();
    const ElementMap* map = scene.map_of(id);
    for (const ElementMap* other : scene.maps())
        map = map == nullptr || map->read == 0 ? other : map;
    if (map == nullptr || map->read == 0 || area.h < 90) return;
    const Buffer& buffer = exhibit.report().buffers[map->buffer];
    if (const std::tuple key(exhibit.scene_version(), map->buffer, ui.theme);
        std::exchange(reads_key_, key) != key) {
        reads_ = buffer_cells(exhibit, map->buffer, ColourBy::Reads, ui.theme);
        ++reads_version_;
    }
    Rect title = area.cut_top(30);
    label_left(ui, title, Face::Strong, ui.theme.text, ui.tr("Reads of each element"));
    legend_ramp(ui, title, exhibit.report(), reads_);
    const Marks none;
    const FieldContent content{
        .name = "reads",
        .cells = &reads_,
        .version = reads_version_,
        .shape = buffer_field_shape(buffer, reads_, false),
        .marks = &none,
        .number = [&](u64 cell) { return std::to_string(reads_of(*map, cell)); }};
    if (const i64 cell = field_.draw(ui, area, content).cell; cell >= 0)
        ui.tooltip(
            dotted({element_text(buffer, reads_.index_of(static_cast<u64>(cell))),
                    ui.count(reads_of(*map, static_cast<u64>(cell)), "{} read", "{} reads")}));
}

std::optional<Pick> MemoryView::draw(Ui& ui, Rect area, Exhibit& exhibit) {
    choose_request(exhibit);
    if (!follows_nvidia(exhibit.report())) {
        Rect note = area.cut_bottom(26);
        const std::string text = ui.tr(
            "The accesses are recorded. Sectors and banks are an NVIDIA GPU's; this device has its "
            "own.");
        if (ui.hovering(note)) ui.tooltip(text);
        label_left(ui, note, Face::Caps, ui.theme.warning, ui.tr("NVIDIA MODEL"));
        ui.label(Face::Small, note, ui.theme.muted, text);
    }
    Rect side = area.w < kNarrowView
                    ? Rect{}
                    : area.cut_right(std::clamp(area.w * 0.35F, 320.0F, 560.0F), 32);
    if (!side.empty())
        side.cut_top(
            draw_totals(ui, {side.x, side.y, side.w, side.h > 300 ? side.h * 0.55F : side.h},
                        exhibit),
            12);
    draw_head(ui, area.cut_top(62, 6), exhibit);
    const Event* event =
        requests_.empty() ? nullptr : &exhibit.launch()->detail.events[requests_[chosen_]];
    draw_reads(ui, side, exhibit, event == nullptr ? kNone : event->buffer);
    if (event != nullptr) return draw_request(ui, area, exhibit, *event);
    draw_placeholder(ui, area,
                     exhibit.launch()->has_detail(exhibit.block())
                         ? ui.tr("This warp touched no global or shared memory")
                         : ui.tr("This block's steps were not kept"));
    return std::nullopt;
}

}  // namespace ww
