#include "ui/views/chart_view.h"

#include <cmath>

#include "base/text.h"
#include "ui/kit/widgets.h"
#include "ui/views/captions.h"
#include "ui/views/cells.h"
#include "ui/views/legend.h"
#include "ui/views/lesson_labels.h"

namespace ww {
namespace {

constexpr size_t kMostRows = 500;

double number_in(std::string_view text) {
    const double value = parse_number<double>(trim(text)).value_or(NAN);
    return std::isfinite(value) ? value : NAN;
}

/// Draws the scale from 0, and returns its top.
double draw_scale(Ui& ui, Rect plot, const PrintedTable& table) {
    double most = 0;
    for (const auto& series : table.series) {
        for (const double value : series) most = std::fmax(most, value);
    }
    if (most <= 0) most = 1;
    double step = std::pow(10, std::floor(std::log10(most / 4)));
    for (const double factor : {2.0, 2.5, 2.0}) step *= most / step > 6 ? factor : 1;
    const int steps = static_cast<int>(std::ceil(most * 1.05 / step));
    for (int tick = 0; tick <= steps; ++tick) {
        const float y =
            plot.bottom() - plot.h * static_cast<float>(tick) / static_cast<float>(steps);
        ui.fill({plot.x, y, plot.w, 1}, tick == 0 ? ui.theme.faint : ui.theme.card);
        ui.label(Face::MonoSmall, {plot.x - 70, y - 10, 62, 20}, ui.theme.muted,
                 fmt::format("{:.4g}", tick * step), Align::Right);
    }
    return steps * step;
}

void draw_bars(Ui& ui, Rect plot, const PrintedTable& table, double top) {
    const float pitch = plot.w / static_cast<float>(table.labels.size()),
                width = std::min(pitch * 0.7F / static_cast<float>(table.series.size()), 150.0F);
    for (size_t row = 0; row < table.labels.size(); ++row) {
        const Rect place{plot.x + pitch * static_cast<float>(row), plot.y, pitch, plot.h};
        ui.label(Face::Label, {place.x, plot.bottom() + 4, pitch, 24}, ui.theme.text,
                 table.labels[row], Align::Centre);
        Rect group = place.centred(width * static_cast<float>(table.series.size()), place.h);
        for (u32 series = 0; series < table.series.size(); ++series) {
            const double value = table.series[series][row];
            const Rect bar = group.cut_left(width).inset(2, 0).cut_bottom(
                plot.h * static_cast<float>(std::fmax(value, 0) / top));
            ui.fill(bar, numbered_colour(series), 3);
            if (!std::isnan(value))
                ui.label(Face::MonoSmall, {bar.x, bar.y - 22, bar.w, 20}, ui.theme.text,
                         fmt::format("{:.3g}", value), Align::Centre);
        }
    }
}

void draw_lines(Ui& ui, Rect plot, const PrintedTable& table, std::span<const double> xs,
                double top, const CpuRun& run, bool in_bytes) {
    const bool doubling = xs.front() > 0 && xs.size() > 2 && xs.back() >= xs[xs.size() - 2] * 1.4 &&
                          xs.back() >= xs.front() * 8;
    const auto along = [&](double x) { return doubling ? std::log(x) : x; };
    const auto x_of = [&](double x) {
        return plot.x + 20 +
               (plot.w - 40) * static_cast<float>((along(x) - along(xs.front())) /
                                                  (along(xs.back()) - along(xs.front())));
    };
    for (size_t level = 0; in_bytes && level < run.cache_bytes.size(); ++level) {
        const auto size = static_cast<double>(run.cache_bytes[level]);
        if (size < xs.front() || size > xs.back()) continue;
        ui.fill({x_of(size), plot.y, 1, plot.h}, ui.theme.muted);
        ui.label(Face::Small, {x_of(size) - 166, plot.y, 160, 22}, ui.theme.muted,
                 fmt::format("L{}: {}", level + 1, byte_size(run.cache_bytes[level])),
                 Align::Right);
    }
    float named_until = 0;
    for (size_t row = 0; row < xs.size(); ++row) {
        const float x = x_of(xs[row]);
        const std::string name = in_bytes && xs[row] >= 0
                                     ? ui.translation.message(byte_size(static_cast<u64>(xs[row])))
                                     : table.labels[row];
        if (x - ui.width(Face::MonoSmall, name) / 2 > named_until)
            named_until = x + 12 +
                          ui.label(Face::MonoSmall, {x - 50, plot.bottom() + 4, 100, 22},
                                   ui.theme.muted, name, Align::Centre) /
                              2;
        for (u32 series = 0; series < table.series.size(); ++series) {
            const auto point = [&](size_t at) {
                return Point{
                    x_of(xs[at]),
                    plot.bottom() - plot.h * static_cast<float>(table.series[series][at] / top)};
            };
            if (std::isnan(table.series[series][row])) continue;
            if (row > 0 && !std::isnan(table.series[series][row - 1]))
                ui.line({point(row - 1), point(row)}, numbered_colour(series), 2.5F);
            ui.disc(point(row), 5, numbered_colour(series));
            if (ui.hovering(square_at(point(row), 20)))
                ui.tooltip(fmt::format("{} · {}: {:.4g}", name, table.names[series + 1],
                                       table.series[series][row]));
        }
    }
}

}  // namespace

PrintedTable parse_table(std::string_view output) {
    PrintedTable table;
    for (const std::string_view line : split(output, '\n')) {
        const std::vector<std::string_view> cells = split(line, '\t');
        if (table.names.empty()) {
            if (cells.size() < 2) continue;
            table.names.assign(cells.begin(), cells.end());
            table.series.resize(cells.size() - 1);
            continue;
        }
        if (cells.size() != table.names.size() || table.labels.size() == kMostRows) break;
        table.labels.emplace_back(trim(cells[0]));
        for (size_t i = 1; i < cells.size(); ++i)
            table.series[i - 1].push_back(number_in(cells[i]));
    }
    return table;
}

void draw_chart(Ui& ui, Rect area, const CpuRun& run, const Lesson* lesson) {
    PrintedTable table = parse_table(run.untraced_output);
    if (table.labels.empty())
        return draw_placeholder(ui, area, ui.tr("There is nothing to chart"),
                                ui.tr("The chart is of a table with tabs between its columns, "
                                      "printed by a run without tracing."));
    const bool in_bytes = contains(table.names[0], "bytes");
    for (std::vector<std::string>* words : {&table.names, &table.labels}) {
        for (std::string& word : *words) word = label_in(ui, lesson, word);
    }
    Rect head = area.cut_top(32, 14), foot = area.cut_bottom(30);
    label_left(ui, head, Face::Strong, ui.theme.text, ui.tr("Measured on this computer"));
    ui.label(Face::Small, head, ui.theme.muted,
             dotted({ui.count(run.cores, "{} core", "{} cores"),
                     ui.tr("one optimised run without tracing; F5 measures again")}));
    label_right(ui, foot, Face::Label, ui.theme.muted, table.names[0]);
    for (u32 series = 0; series < table.series.size(); ++series)
        legend_entry(ui, foot, numbered_colour(series), table.names[series + 1]);
    area.cut_left(70);
    area.cut_right(24);
    area.cut_bottom(32);
    const double top = draw_scale(ui, area, table);
    std::vector<double> xs(table.labels.size());
    std::ranges::transform(table.labels, xs.begin(), number_in);
    const bool rising =
        xs.size() > 1 && std::ranges::adjacent_find(xs, [](double before, double after) {
                             return !(after > before);
                         }) == xs.end();
    if (rising)
        draw_lines(ui, area, table, xs, top, run, in_bytes);
    else
        draw_bars(ui, area, table, top);
}

}  // namespace ww
