#include "ui/views/calls_view.h"

#include "analysis/palette.h"
#include "base/text.h"
#include "course/toml_table.h"
#include "ui/views/call_stepper.h"
#include "ui/views/captions.h"
#include "ui/views/host_memory.h"
#include "ui/views/legend.h"

namespace ww {
namespace {

constexpr float kOneLine = 28, kTwoLines = 46;
/// A row with this much room has its explanation beside the call, and not below it.
constexpr float kWide = 1080;

std::string time_text(u64 nanoseconds) {
    const auto micro = static_cast<double>(nanoseconds) / 1000;
    if (micro < 1) return "<1 µs";
    if (micro < 999.5) return fmt::format("{:.0f} µs", micro);
    return micro < 999'500 ? fmt::format("{:.3g} ms", micro / 1e3)
                           : fmt::format("{:.2f} s", micro / 1e6);
}

enum class Purpose : u8 { SetUp, Memory, Launch, Wait };

Purpose purpose_of(const HostCall& call) {
    if (call.kind == HostCall::Launch) return Purpose::Launch;
    if (call.kind == HostCall::Wait) return Purpose::Wait;
    return call.kind == HostCall::Other ? Purpose::SetUp : Purpose::Memory;
}

Colour purpose_colour(Purpose purpose, const Theme& theme) {
    return std::array{theme.faint, colour_of(hue(0)), colour_of(hue(2)), theme.warning}.at(
        static_cast<size_t>(purpose));
}

}  // namespace

bool on_real_driver(const Report& report) {
    return !report.host_calls.empty() && (report.language >= Language::OpenCl ||
                                          (!report.whole_program && !report.device.simulated));
}

std::string CallNotes::about(Api api, const std::string& call, const std::string& language) {
    const auto [known, fresh] = notes_.try_emplace(api);
    auto& notes = known->second;
    const auto read = [&](const TomlTable& file) {
        for (const std::string& name : file.keys()) {
            for (const std::string& each : file.table(name).keys())
                notes[name][each] = file.table(name).text(each);
        }
    };
    // Without its file, an API's calls are listed all the same.
    if (fresh &&
        !read_toml(resource_folder() / "assets/calls" / fmt::format("{}.toml", id_of(api)), read))
        return "";
    const auto note = notes.find(call);
    return note == notes.end() ? ""
                               : note->second[note->second.contains(language) ? language : "en"];
}

void CallsView::choose(Exhibit& exhibit, u64 index) {
    const HostCall& call = exhibit.report().host_calls[chosen_ = index];
    reveal_ = true;
    exhibit.choose_launch(call.launch);
    edition_ = exhibit.edition();
    if (exhibit.report().whole_program)
        line_ = exhibit.options.line = call.place.file == 0 ? call.place.line : 0;
}

void CallsView::follow(Exhibit& exhibit) {
    const std::vector<HostCall>& calls = exhibit.report().host_calls;
    if (edition_ == exhibit.edition() && line_ == exhibit.options.line && chosen_ < calls.size())
        return;
    edition_ = exhibit.edition();
    line_ = exhibit.options.line;
    total_ = longest_ = 0;
    for (const HostCall& call : calls) {
        total_ += call.nanoseconds;
        longest_ = std::max(longest_, call.nanoseconds);
    }
    auto found = std::ranges::find_if(calls, [&](const HostCall& call) {
        return line_ != 0 && exhibit.report().whole_program && call.place.same_line({0, line_});
    });
    if (found == calls.end())
        found =
            std::ranges::find_if(calls, [](const HostCall& call) { return !call.error.empty(); });
    chosen_ = found == calls.end() ? 0 : static_cast<u64>(found - calls.begin());
    reveal_ = true;
}

/// All calls end to end, each as wide as its share of the time.
void CallsView::draw_times(Ui& ui, Rect strip, Exhibit& exhibit) {
    const std::vector<HostCall>& calls = exhibit.report().host_calls;
    const Press press = ui.press("call-times", strip, Role::Picture);
    const double unit = strip.w / static_cast<double>(std::max<u64>(total_, 1));
    std::optional<size_t> pointed;
    Rect marked;
    u64 before = 0;
    for (size_t i = 0; i < calls.size(); before += calls[i++].nanoseconds) {
        Rect part{strip.x + static_cast<float>(static_cast<double>(before) * unit), strip.y,
                  static_cast<float>(static_cast<double>(calls[i].nanoseconds) * unit), strip.h};
        if (press.hovered && part.has(ui.mouse())) pointed = i;
        if (i == chosen_) marked = part;
        if (part.w > 3) part.w -= 1;
        if (part.w < 0.2F) continue;
        const Colour colour = purpose_colour(purpose_of(calls[i]), ui.theme);
        ui.fill(part, colour, part.w > 8 ? 3 : 0);
        if (ui.width(Face::MonoTiny, calls[i].name) + 8 < part.w)
            ui.label(Face::MonoTiny, part, ink_on(colour), calls[i].name, Align::Centre);
    }
    ui.outline(marked.inset(-2), ui.theme.text, 3, 2);
    if (!pointed) return;
    ui.tooltip(dotted({calls[*pointed].name, time_text(calls[*pointed].nanoseconds)}));
    if (press.clicked) choose(exhibit, *pointed);
}

void CallsView::draw_call(Ui& ui, Rect row, Exhibit& exhibit, u32 index) {
    const Report& report = exhibit.report();
    const HostCall& call = report.host_calls[index];
    const Press press = ui.press(fmt::format("call/{}", index), row);
    if (index == chosen_ || press.hovered)
        ui.fill(row, index == chosen_ ? ui.theme.chosen : ui.theme.card, 4);
    if (press.clicked) choose(exhibit, index);
    const bool one_line = row.h == kOneLine;
    const Colour colour =
        call.error.empty() ? purpose_colour(purpose_of(call), ui.theme) : ui.theme.error;
    row = {row.x + 8, row.y + 2, row.w - 24, row.h - 4};
    ui.fill(row.cut_left(4, 8).inset(0, 2), colour, 2);
    if (report.whole_program)
        ui.label(Face::MonoSmall, row.cut_left(30, 12).cut_top(22), ui.theme.faint,
                 call.place.line == 0 ? "" : std::to_string(call.place.line), Align::Right);
    Rect top = one_line ? row : row.cut_top(22);
    ui.label(Face::MonoSmall, top.cut_right(72), ui.theme.text, time_text(call.nanoseconds),
             Align::Right);
    Rect bar = top.cut_right(top.w > (one_line ? 1200.0F : 560.0F) ? 70 : 0, 8).with_height(6);
    ui.fill(bar.cut_right(bar.w * static_cast<float>(call.nanoseconds) /
                          static_cast<float>(std::max<u64>(longest_, 1))),
            colour);
    if (one_line) row = top.cut_right(std::max(top.w * 0.5F, 540.0F), 16);
    label_left(ui, top, Face::MonoSmall, ui.theme.text, call.name);
    if (!call.error.empty())
        label_left(ui, top, Face::Small, ui.theme.error, ui.translation.message(call.error));
    if (call.waits && call.kind != HostCall::Wait && !one_line)
        label_right(ui, row, Face::Small, ui.theme.warning, ui.tr("host waits"));
    const std::string detail = call.detail.empty() ? call_subject(report, call)
                                                   : ui.translation.message(call.detail),
                      note = notes_.about(api_of(report.language), call.name,
                                          ui.translation.language());
    ui.label(Face::Small, top, ui.theme.accent, detail);
    ui.label(Face::Small, row, ui.theme.muted, note);
    if (press.hovered &&
        (ui.width(Face::Small, detail) > top.w || ui.width(Face::Small, note) > row.w))
        ui.tooltip(fmt::format("{}  {}\n{}", call.name, detail, note));
}

void CallsView::draw_side(Ui& ui, Rect side, const Exhibit& exhibit) {
    const Report& report = exhibit.report();
    output_.draw_below(ui, side, report, exhibit.edition());
    memories_.draw(ui, "memories", side, 2,
                   [&](Column& column) { draw_memories(ui, column, report, chosen_); });
}

void CallsView::draw(Ui& ui, Rect area, Exhibit& exhibit) {
    follow(exhibit);
    const Report& report = exhibit.report();
    const size_t count = report.host_calls.size();
    if (report.whole_program && area.w >= kNarrowView)
        draw_side(ui, area.cut_right(std::clamp(area.w * 0.33F, 340.0F, 520.0F), 24), exhibit);
    Rect head = area.cut_top(32, 4);
    if (const auto call = call_stepper(ui, head, exhibit, chosen_)) choose(exhibit, *call);
    if (ui.hovering(head))
        ui.tooltip(report.whole_program ? ui.tr("Times are the host's, from one run.")
                                        : ui.tr("Warpwalk made these calls to run your kernel. "
                                                "Times are the host's, from one run."));
    label_left(ui, head, Face::Small, ui.theme.muted, ui.tr("{} in all", time_text(total_)), 20);
    const std::array purposes{ui.tr("set-up"), ui.tr("memory"), ui.tr("launch"), ui.tr("waiting")};
    for (size_t i = 0; i < purposes.size() && (i > 0 || head.w > 340); ++i)
        legend_entry(ui, head, purpose_colour(static_cast<Purpose>(i), ui.theme), purposes.at(i));
    draw_times(ui, area.cut_top(20, 10).inset(3, 0), exhibit);
    const float pitch = area.w >= kWide ? kOneLine : kTwoLines,
                top = static_cast<float>(chosen_) * pitch;
    if (std::exchange(reveal_, false)) calls_.reveal(top - pitch, top + 3 * pitch);
    calls_.draw_rows(ui, "calls", area, count, pitch, [&](size_t index, Rect row) {
        draw_call(ui, row, exhibit, static_cast<u32>(index));
    });
}

}  // namespace ww
