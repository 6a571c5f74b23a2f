#include "ui/panels/stage.h"

#include "analysis/story.h"
#include "base/text.h"
#include "ui/model/shown_buffers.h"
#include "ui/views/captions.h"
#include "ui/views/chart_view.h"

namespace ww {
namespace {

/// Options, each with the value that it stands for.
template <class Value>
struct Menu {
    std::vector<Option> options;
    std::vector<Value> values;

    void add(Value value, std::string name, std::string text, bool offered = true) {
        if (!offered) return;
        options.push_back({std::move(name), std::move(text)});
        values.push_back(value);
    }
    /// The first stands in for a value that is not offered.
    size_t index_of(Value value) const {
        return static_cast<size_t>(std::ranges::find(values, value) - values.begin()) %
               values.size();
    }

    /// Where there is no room for all the options, one button goes round them.
    void draw(Ui& ui, Rect& row, Value& value, float room) const {
        const size_t chosen = index_of(value), next = (chosen + 1) % options.size();
        if (options_width(ui, options) > room) {
            if (button_right(ui, options[next].name, row, 32, options[chosen].text))
                value = values[next];
        } else if (const auto clicked =
                       segments(ui, row.cut_right(options_width(ui, options), 12).with_height(32),
                                options, chosen)) {
            value = values[*clicked];
        }
    }
};

void draw_options(Ui& ui, Rect row, Exhibit& exhibit) {
    ViewOptions& options = exhibit.options;
    const bool mapping = options.view == View::Mapping, on_cpu = exhibit.on_cpu();
    if (!mapping && (on_cpu || options.view > View::Memory)) return;
    const auto any_map = [&](auto field) {
        return std::ranges::any_of(exhibit.launch()->maps,
                                   [&](const ElementMap& map) { return !(map.*field).empty(); });
    };
    Menu<ColourBy> colours;
    colours.add(ColourBy::Block, "colour/block", ui.tr("Block"), !on_cpu);
    colours.add(ColourBy::Warp, "colour/warp", ui.tr("Warp"), !on_cpu);
    colours.add(ColourBy::Thread, "colour/thread", ui.tr("Thread"));
    colours.add(ColourBy::Chunk, "colour/chunk", ui.tr("Chunk"),
                on_cpu && (any_map(&ElementMap::chunk) || options.colour == ColourBy::Chunk));
    colours.add(ColourBy::CacheLine, "colour/cache-line", ui.tr("Cache line"), on_cpu);
    colours.add(
        ColourBy::Instruction, "colour/instruction", ui.tr("Instruction"),
        on_cpu && (exhibit.geometry().warp_size > 1 || options.colour == ColourBy::Instruction));
    colours.add(ColourBy::Value, "colour/value", ui.tr("Value"), mapping);
    colours.add(ColourBy::Reads, "colour/reads", ui.tr("Reads"), mapping);

    int rank = exhibit.geometry().block.z * exhibit.geometry().grid.z > 1 ? 3 : 1;
    for (const BufferId buffer : shown_buffers(exhibit))
        rank = std::max(rank, exhibit.report().buffers[buffer].shape.rank());
    Menu<Layout> layouts;
    layouts.add(Layout::Cells, "layout/cells", rank == 3 ? ui.tr("Slices") : ui.tr("Matrix"));
    layouts.add(Layout::Flat, "layout/flat", ui.tr("Flat"));
    layouts.add(Layout::Volume, "layout/volume", ui.tr("Volume"), rank == 3);
    const bool has_layouts = mapping && rank > 1;
    const std::string label = ui.tr("Colour by");
    const float reserved = has_layouts ? options_width(ui, layouts.options) + 16 : 0;
    colours.draw(ui, row, options.colour, row.w - reserved);
    if (ui.width(Face::Small, label) + reserved < row.w)
        label_right(ui, row, Face::Small, ui.theme.muted, label, 16);
    if (has_layouts && row.w > 80) layouts.draw(ui, row, options.layout, row.w);
}

}  // namespace

void Stage::draw_head(Ui& ui, Rect row, Exhibit& exhibit) {
    const Report& report = exhibit.report();
    const bool on_cpu = exhibit.on_cpu();
    View& view = exhibit.options.view;
    const bool nvidia =
        report.launches.empty() ? ui.words == Language::Cuda : follows_nvidia(report);
    Menu<View> views;
    views.add(View::Mapping, "view/mapping", ui.tr("Mapping"));
    views.add(View::Timeline, "view/timeline", ui.tr("Timeline"), on_cpu);
    views.add(View::Warps, "view/warps", on_cpu ? ui.tr("Lanes") : ui.tr("Warps"));
    views.add(View::Memory, "view/memory", ui.tr("Memory"));
    views.add(View::Schedule, "view/schedule", ui.tr("Schedule"),
              !on_cpu && (nvidia || view == View::Schedule));
    views.add(
        View::Host, "view/host", ui.tr("Host"),
        !on_cpu && (report.whole_program || !report.host_calls.empty() || view == View::Host));
    views.add(View::Chart, "view/chart", ui.tr("Chart"),
              on_cpu && (!report.cpu->untraced_output.empty() || view == View::Chart));
    views.add(View::Speed, "view/speed", ui.tr("Speed"),
              on_cpu || !report.whole_program || view == View::Speed);
    if (const auto clicked = tabs(ui, row, Face::Body, views.options, views.index_of(view)))
        view = views.values[*clicked];
    if (exhibit.launch() == nullptr || view == View::Speed) return;
    if (const u64 count = report.launches.size(); count > 1) {
        u64 index = exhibit.launch_index();
        const std::string text = on_cpu
                                     ? ui.tr("Phase {} of {}", grouped(index + 1), grouped(count))
                                     : ui.tr("Launch {} of {}", grouped(index + 1), grouped(count));
        if (stepper(ui, "launch", row, text, index, count)) exhibit.choose_launch(index);
    }
    draw_options(ui, row, exhibit);
}

std::optional<Pick> Stage::draw_view(Ui& ui, Rect area, Exhibit& exhibit, const Lesson* lesson) {
    const Ui::Clip clip(ui, area.inset(-8, -2));
    const Meanwhile words(ui.words, exhibit.report().language);
    room_ = {area.w, area.h};
    const View view = exhibit.options.view;
    const bool on_cpu = exhibit.on_cpu();
    if (exhibit.options.concealed && view > (on_cpu ? View::Mapping : View::Warps))
        draw_placeholder(ui, area, ui.tr("This view shows when you have answered"));
    else if (on_cpu && view == View::Chart)
        draw_chart(ui, area, *exhibit.report().cpu, lesson);
    else if (on_cpu && (view == View::Timeline || exhibit.launch() == nullptr))
        return timeline_.draw(ui, area, exhibit);
    else if (view == View::Host && on_real_driver(exhibit.report()))
        calls_.draw(ui, area, exhibit);
    else if (view == View::Host)
        host_.draw(ui, area, exhibit);
    else if (exhibit.launch() == nullptr)
        draw_placeholder(ui, area, ui.tr("The program launched no kernel"),
                         ui.tr("The Host view lists what it did call."));
    else if (!exhibit.launch()->pictured)
        draw_placeholder(ui, area, ui.tr("This launch's picture was not kept"),
                         ui.tr("Its totals and findings are complete."));
    else if (view == View::Warps)
        return on_cpu ? lanes_.draw(ui, area, exhibit) : warps_.draw(ui, area, exhibit);
    else if (view == View::Memory)
        return on_cpu ? cache_.draw(ui, area, exhibit) : memory_.draw(ui, area, exhibit);
    else if (view == View::Schedule && !on_cpu)
        return schedule_.draw(ui, area, exhibit);
    else
        return mapping_.draw(ui, area, exhibit);
    return std::nullopt;
}

}  // namespace ww
