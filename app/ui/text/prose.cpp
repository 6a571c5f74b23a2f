#include "ui/text/prose.h"

#include <numeric>
#include "course/own_course.h"

#include "base/text.h"
#include "ui/kit/widgets.h"
#include "ui/text/syntax.h"
#include "ui/text/wrapped_text.h"

namespace ww {
namespace {

constexpr float kParagraphGap = 11;

/// In the largest type in which its lines fit; what is still too long goes on in the next line.
void draw_code(Ui& ui, Column& column, std::string_view code, Syntax syntax) {
    while (code.ends_with('\n')) code.remove_suffix(1);
    Column inner = column.inset(12);
    const Face face = ui.width(Face::Mono, code) <= inner.w ? Face::Mono : Face::MonoSmall;
    const auto letters = std::max<size_t>(static_cast<size_t>(inner.w / ui.width(face, "m")), 8);
    const std::u32string text = to_utf32(code);
    const std::vector<Token> tokens = tokens_of(text, syntax);
    const float top = column.y;
    ui.layered(
        [&] {
            inner.y += 8;
            for (size_t at = 0, indent = 0; at < text.size();) {
                const size_t line_end = std::min(text.find('\n', at), text.size());
                size_t end = std::min(line_end, at + letters - indent);
                if (const size_t space = text.rfind(' ', end);
                    end < line_end && space != std::u32string::npos && space > at + 8)
                    end = space + 1;
                const Rect row = inner.next(ui.height(face) + 3);
                draw_tokens(
                    ui, face, {row.x + static_cast<float>(indent) * ui.width(face, "m"), row.y + 1},
                    std::u32string_view(text).substr(at, end - at), std::span(tokens).subspan(at));
                indent = end == line_end ? 0 : 4;
                at = end + (end == line_end ? 1 : 0);
            }
            column.y = inner.y + 8;
        },
        [&] { draw_card(ui, {column.x, top, column.w, column.y - top}, ui.theme.stage, 8); });
}

}  // namespace

void Prose::mark_terms(const Ui& ui, std::string_view lesson) {
    if (ui.glossary != nullptr && !ui.still)
        terms_ = TermMarker(*ui.glossary, ui.translation.language(), lesson);
}

void Prose::draw_spans(Ui& ui, Column& column, const Spans& spans, Face face, Colour colour) {
    const Spans marked = terms_.mark(spans);
    const WrappedText text(ui, marked, face, column.w);
    if (std::string link = text.draw(ui, column.next(text.height()).corner(), colour);
        !link.empty())
        link_ = std::move(link);
}

void Prose::draw_table(Ui& ui, Column& column, const TextBlock& block) {
    constexpr float kGutter = 14;
    std::vector<float> widths(block.rows.at(0).size());
    for (const auto& row : block.rows) {
        for (size_t i = 0; i < row.size(); ++i)
            widths[i] = std::max(widths[i],
                                 WrappedText(ui, row[i], Face::Label, column.w).width() + kGutter);
    }
    // The widest columns give way first.
    const auto total = [&] { return std::accumulate(widths.begin(), widths.end(), 0.0F); };
    for (int round = 0; round < 2000 && total() > column.w + kGutter; ++round)
        *std::ranges::max_element(widths) -= 2;
    const float spare = (column.w + kGutter - total()) / static_cast<float>(widths.size());
    for (const auto& row : block.rows) {
        Column cell{column.x, column.y + 4, 0};
        float bottom = column.y;
        for (size_t i = 0; i < row.size(); ++i) {
            cell = {cell.x, column.y + 4, widths[i] + spare - kGutter};
            draw_spans(ui, cell, row[i], Face::Label,
                       &row == block.rows.data() ? ui.theme.muted : ui.theme.text);
            bottom = std::max(bottom, cell.y);
            cell.x += cell.w + kGutter;
        }
        draw_rule(ui, column.next(bottom + 5 - column.y));
    }
    column.y += 4;
}

void Prose::draw_image(Ui& ui, Column& column, const TextBlock& block, const fs::path& folder) {
    // An author may replace the file while it is shown.
    std::error_code error;
    const fs::path key =
        folder / block.detail /
        std::to_string(
            fs::last_write_time(folder / block.detail, error).time_since_epoch().count());
    if (!images_.contains(key))
        images_.emplace(key, file_of_lesson(folder, block.detail).and_then(load_image));
    const Result<Image>& image = images_.at(key);
    if (!image)
        return paragraph(ui, column, Face::Small, ui.theme.error,
                         ui.translation.message(image.error()), 0);
    const float width = std::min(column.w, static_cast<float>(image->width));
    const Rect row = column.next(
        width * static_cast<float>(image->height) / static_cast<float>(image->width), 4);
    ui.image(row.centred(width, row.h), *image);
    Spans caption = block.spans;
    caption.insert(caption.begin(),
                   {caption.empty() ? ui.tr("An illustration") : ui.tr("An illustration: ")});
    draw_spans(ui, column, caption, Face::Small, ui.theme.muted);
}

void Prose::draw(Ui& ui, Column& column, const std::string& markdown, const fs::path& folder,
                 Face face) {
    for (const TextBlock& block : parse_markdown(markdown)) {
        const float indent = static_cast<float>(block.depth) * 24 + (block.quoted ? 16.0F : 0.0F);
        Column inner{column.x + indent, column.y, column.w - indent};
        ui.label(face, {inner.x - 24, inner.y, 22, ui.height(face) * 1.28F}, ui.theme.muted,
                 block.marker);
        const std::string code =
            block.kind == TextBlock::Code && !block.spans.empty() ? block.spans[0].text : "";
        switch (block.kind) {
        case TextBlock::Paragraph:
            draw_spans(ui, inner, block.spans, face, block.quoted ? ui.theme.muted : ui.theme.text);
            break;
        case TextBlock::Heading:
            draw_spans(ui, inner, block.spans, Face::Bold, ui.theme.text);
            break;
        case TextBlock::Code:
            if (block.detail == "figure")
                figures_.try_emplace(code, code).first->second.draw(ui, inner);
            else
                draw_code(ui, inner, code,
                          syntax_named(block.detail).value_or(syntax_of(ui.words)));
            break;
        case TextBlock::Table: draw_table(ui, inner, block); break;
        case TextBlock::Image: draw_image(ui, inner, block, folder); break;
        case TextBlock::Rule: draw_rule(ui, inner.next(4)); break;
        }
        if (block.quoted)
            ui.fill({column.x, column.y, 3, inner.y - column.y}, ui.theme.accent, 1.5F);
        column.y = inner.y + (block.depth > 0 ? kParagraphGap / 2 : kParagraphGap);
    }
}

}  // namespace ww
