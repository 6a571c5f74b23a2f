#include "ui/views/output_text.h"

#include "base/text.h"

namespace ww {

void OutputText::draw(Ui& ui, const std::string& name, Rect area, const Report& report, u64 version,
                      size_t printed) {
    const auto columns =
        std::max<size_t>(static_cast<size_t>((area.w - 22) / ui.width(Face::MonoSmall, "m")), 8);
    if (const std::pair key(version, columns); std::exchange(wrapped_, key) != key) {
        lines_.clear();
        for (const std::string* stream : {&report.output, &report.error_output}) {
            for (const std::string_view line : split(*stream, '\n')) {
                const auto offset = static_cast<size_t>(line.data() - stream->data());
                if (offset == stream->size() || stream->empty()) break;
                std::u32string text;
                for (const char32_t c : to_utf32(valid_utf8(line)))
                    text.append(c == '\t' ? 8 - text.size() % 8 : static_cast<size_t>(c >= ' '),
                                std::max(c, U' '));
                for (size_t at = 0; at == 0 || at < text.size(); at += columns)
                    lines_.push_back(
                        {to_utf8(text.substr(at, columns)), offset, stream != &report.output});
            }
        }
    }
    scroller_.draw_rows(ui, name, area, lines_.size(), 22, [&](size_t index, Rect row) {
        const Line& line = lines_[index];
        const Colour colour = line.offset < printed ? ui.theme.text : ui.theme.faint;
        ui.label(Face::MonoSmall, row.inset(8, 0), line.is_error ? ui.theme.warning : colour,
                 line.text);
    });
}

void OutputText::draw_below(Ui& ui, Rect& side, const Report& report, u64 version, size_t printed) {
    if (side.empty() || (report.output.empty() && report.error_output.empty())) return;
    const i64 breaks =
        std::ranges::count(report.output, '\n') + std::ranges::count(report.error_output, '\n');
    const float wanted = 36 + static_cast<float>(breaks + 1) * 22;
    Rect below =
        side.cut_bottom(report.host_calls.empty() ? side.h : std::min(side.h * 0.42F, wanted), 6);
    ui.label(Face::Strong, below.cut_top(30), ui.theme.text, ui.tr("Output"));
    draw_card(ui, below, ui.theme.panel, 7);
    draw(ui, "printed", below.inset(3), report, version, printed);
}

}  // namespace ww
