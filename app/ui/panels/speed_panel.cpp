#include "ui/panels/speed_panel.h"

#include <fmt/chrono.h>

#include "base/text.h"
#include "speed/formats.h"
#include "ui/model/speed_meter.h"
#include "ui/views/captions.h"
#include "ui/views/lesson_labels.h"
#include "ui/views/speed_charts.h"

namespace ww {
namespace {

using namespace speed;

bool has_times(const Measurements& found) {
    return std::ranges::any_of(found.series,
                               [](const Series& series) { return !series.samples.empty(); });
}

void export_csv(const Ui& ui, const Measurements& found, const Navigation& go) {
    std::string name = found.id;
    std::ranges::replace_if(
        name, [](char c) { return !is_word_character(static_cast<u8>(c)); }, '-');
    const fs::path path = data_folder() / "exports" /
                          fmt::format("{}-{:%Y%m%d-%H%M%S}.csv", name.substr(0, 100),
                                      fmt::localtime(std::time(nullptr)));
    const auto written = write_file(path, csv_of({&found, 1}));
    go.tell(written ? ui.tr("The table is in {}", path.string()) : written.error());
}

/// Where the times come from.
void draw_origin(Ui& ui, Rect row, const Measurements& found, bool counters) {
    std::vector<std::string> here;
    const Series* elsewhere = nullptr;
    for (const Series& series : found.series) {
        if (series.samples.empty()) continue;
        const std::string timer = series.whole_process
                                      ? ui.tr("the whole process, by the host's clock")
                                  : series.timer.empty() ? ui.tr("the host's clock")
                                                         : ui.translation.message(series.timer);
        if (!series.recorded.empty())
            elsewhere = &series;
        else if (std::ranges::count(here, timer) == 0)
            here.push_back(timer);
    }
    std::string text;
    for (const std::string& timer : here) text = dotted({text, timer});
    const bool one_device = std::ranges::all_of(found.series, [&](const Series& series) {
        return series.device.id == found.series[0].device.id;
    });
    if (!here.empty())
        text = dotted({one_device ? ui.translation.message(found.series[0].device.name) : "",
                       ui.tr("Timed just now: {}", text)});
    if (counters)
        text = ui.tr("Counted just now, in the small traced run that checks each kernel.");
    if (!has_times(found) && std::ranges::any_of(found.series, [](const Series& series) {
            return series.device.simulated;
        }))
        text = ui.tr(
            "There is no NVIDIA GPU here, and the simulator gives no times. These are its counts.");
    if (elsewhere != nullptr && !counters) {
        ui.mark("speed/elsewhere", row);
        label_left(ui, row, Face::Small, ui.theme.warning,
                   dotted({ui.tr("Recorded elsewhere"), elsewhere->device.name,
                           elsewhere->device.driver, elsewhere->recorded,
                           here.empty() ? ui.translation.message(elsewhere->timer) : ""}),
                   20);
    }
    ui.label(Face::Small, row, ui.theme.muted, text);
    if (ui.hovering(row) && ui.width(Face::Small, text) > row.w) ui.tooltip(text);
}

void draw_stride(Ui& ui, Rect row, Desk& desk, const Stride& stride) {
    Rect bar = row.cut_left(180, 14).with_height(6);
    ui.mark("speed/progress", bar);
    ui.fill(bar, ui.theme.border, 3);
    ui.fill(
        bar.cut_left(bar.w * static_cast<float>(stride.done) / static_cast<float>(stride.total)),
        ui.theme.accent, 3);
    // What follows the label is the device, and the size.
    const std::string label = stride.doing.substr(0, stride.doing.find(" · "));
    std::string doing = label_in(ui, lesson_of(desk), label) + stride.doing.substr(label.size());
    for (const Series& series : desk.speed().found().series) {
        if (series.device.simulated)
            doing = replace_all(doing, series.device.name, ui.tr("Simulated GPU"));
    }
    ui.label(Face::Small, row, ui.theme.muted, dotted({ui.tr("Checking and timing…"), doing}));
}

}  // namespace

void SpeedPanel::draw_buttons(Ui& ui, Rect& row, SpeedMeter& meter, const Navigation& go) {
    const Measurements& found = meter.found();
    if (meter.stride()) {
        if (button_right(ui, "speed/cancel", row, 32, ui.tr("Cancel"))) meter.cancel();
    } else if (button_right(ui, "speed/again", row, 32,
                            found.stopped ? ui.tr("Measure") : ui.tr("Again"),
                            found.stopped ? Tone::Primary : Tone::Plain)) {
        meter.measure_again();
        ui.draw_again();
    }
    if (!found.series.empty() && button_right(ui, "speed/csv", row, 32, "CSV"))
        export_csv(ui, found, go);
}

void SpeedPanel::draw_head(Ui& ui, Rect row, const Measurements& found, bool measuring) {
    std::vector<Option> charts;
    const bool copies = std::ranges::any_of(found.series, [](const Series& series) {
        return !series.samples.empty() &&
               series.samples[0].total() > series.samples[0].kernel.median;
    });
    const bool counted = std::ranges::any_of(
        found.series, [](const Series& series) { return series.checked.has_value(); });
    const auto offer = [&](const std::string& name, std::string text, bool offered) {
        if (offered || (measuring && name == chart_))
            charts.push_back({"speed/chart/" + name, std::move(text)});
    };
    offer("bars", ui.tr("Bars"), has_times(found) || !counted);
    offer("copies", ui.tr("Copies"), copies);
    offer("lines", ui.tr("Scaling"), has_times(found) && found.xs.size() > 1);
    offer("roofline", ui.tr("Roofline"), !found.ceilings.empty());
    offer("counters", ui.tr("Counters"), counted);
    const auto name_of = [&](size_t index) {
        return charts[index].name.substr(charts[index].name.rfind('/') + 1);
    };
    size_t chosen =
        static_cast<size_t>(std::ranges::find(charts, "speed/chart/" + chart_, &Option::name) -
                            charts.begin()) %
        charts.size();
    if (ui.still)
        label_left(ui, row, Face::Bold, ui.theme.text,
                   dotted({ui.tr("Speed"), charts[chosen].text}), 20);
    else if (const auto clicked = segments(
                 ui, row.cut_left(options_width(ui, charts), 12).with_height(32), charts, chosen))
        chart_ = name_of(chosen = *clicked);
    shown_ = name_of(chosen);

    const u64 xs = found.xs.size();
    if (shown_ == "lines" && copies) {
        const std::array<Option, 2> options{
            {{"speed/compute", ui.tr("Compute")}, {"speed/with-copies", ui.tr("With copies")}}};
        if (const auto clicked =
                segments(ui, row.cut_left(options_width(ui, options)).with_height(32), options,
                         with_copies_ ? 1 : 0))
            with_copies_ = *clicked == 1;
    } else if (shown_ == "roofline" && found.ceilings.size() > 1) {
        device_ = std::min<u64>(device_, found.ceilings.size() - 1);
        stepper(ui, "speed/device", row, found.ceilings[device_].device.id, device_,
                found.ceilings.size());
    } else if ((shown_ == "bars" || shown_ == "copies") && xs > 1) {
        u64 index = xs - 1 - std::min(from_last_, xs - 1);
        if (stepper(ui, "speed/x", row,
                    fmt::format("{} = {}", found.axis, whole_number(found.xs[index])), index, xs))
            from_last_ = xs - 1 - index;
    } else if (shown_ != "lines" && shown_ != "counters" && !found.axis.empty() && xs > 0) {
        ui.label(Face::Small, row, ui.theme.muted,
                 fmt::format("{} = {}", found.axis, whole_number(found.xs.back())));
    }
}

void SpeedPanel::draw_chart(Ui& ui, Rect area, const Measurements& found) {
    if (!found.problem.empty())
        return draw_placeholder(ui, area, ui.tr("Cannot run this"),
                                ui.translation.message(found.problem));
    if (found.series.empty() || (shown_ == "roofline" && found.ceilings.empty()) ||
        (shown_ == "lines" && (!has_times(found) || found.xs.size() < 2)))
        return draw_placeholder(
            ui, area,
            found.stopped ? ui.tr("Stopped before the end") : ui.tr("Checking and timing…"));
    const double x = found.xs[found.xs.size() - 1 - std::min<u64>(from_last_, found.xs.size() - 1)];
    if (shown_ == "bars") draw_speed_bars(ui, area, scroller_, found, x);
    if (shown_ == "copies") draw_speed_copies(ui, area, scroller_, found, x);
    if (shown_ == "lines") draw_speed_lines(ui, area, found, with_copies_);
    if (shown_ == "roofline")
        draw_roofline(ui, area, found,
                      found.ceilings[std::min<u64>(device_, found.ceilings.size() - 1)]);
    if (shown_ == "counters") draw_speed_counters(ui, area, scroller_, found);
}

void SpeedPanel::choose_chart(const std::string& chart) {
    with_copies_ = chart == "totals";
    chart_ = with_copies_ ? "lines" : chart;
    from_last_ = device_ = 0;
}

void SpeedPanel::draw_still(Ui& ui, Rect area, const Measurements& found) {
    const Meanwhile words(ui.words, Language::Cuda);
    const Ui::Clip clip(ui, area.inset(-8, -2));
    Rect head = area.cut_top(36, 8);
    label_right(ui, head, Face::Small, ui.theme.muted, "Warpwalk");
    draw_head(ui, head, found, false);
    draw_origin(ui, area.cut_bottom(22, 4), found, shown_ == "counters");
    draw_chart(ui, area, found);
}

void SpeedPanel::draw(Ui& ui, Rect area, Desk& desk, const Navigation& go) {
    if (desk.exhibit().options.concealed)
        return draw_placeholder(ui, area, ui.tr("This view shows when you have answered"));
    if (desk.is_blank())
        return draw_placeholder(ui, area, ui.tr("The picture of your kernel will be here"));
    // Several APIs stand side by side here.
    const Meanwhile words(ui.words, Language::Cuda);
    SpeedMeter& meter = desk.speed();
    if (std::exchange(opening_, desk.opening()) != desk.opening())
        choose_chart(desk.visit() != nullptr ? desk.visit()->step().framing.chart : "bars");
    room_ = {area.w, area.h};
    if (meter.update(desk)) ui.draw_again();
    const Ui::Clip clip(ui, area.inset(-8, -2));
    Rect head = area.cut_top(36, 8);
    draw_buttons(ui, head, meter, go);
    draw_head(ui, head, meter.found(), meter.stride().has_value());
    const Rect foot = area.cut_bottom(22, 4);
    const Measurements& found = meter.found();
    const bool recorded = std::ranges::any_of(
        found.series, [](const Series& series) { return !series.recorded.empty(); });
    if (!meter.stride() || recorded) draw_origin(ui, foot, found, shown_ == "counters");
    if (const auto& stride = meter.stride())
        draw_stride(ui, recorded ? area.cut_bottom(22) : foot, desk, *stride);
    draw_chart(ui, area, labelled(ui, lesson_of(desk), found));
    if (meter.stale()) ui.fill(area.inset(-8, -2), faded(ui.theme.stage, 0.72F));
}

}  // namespace ww
