#include "ui/text/syntax.h"

#include "base/text.h"
#include "compile/language.h"
#include "ui/text/vocabulary.h"

namespace ww {
namespace {

/// The token at the start of `text`, and its length.
std::pair<Token, size_t> first_token(std::u32string_view text, Syntax syntax) {
    const auto through = [&](std::u32string_view end) {
        return std::min(text.find(end, 2), text.size() - end.size()) + end.size();
    };
    if (text.starts_with(U"//")) return {Token::Comment, through(U"\n")};
    if (text.starts_with(U"/*")) return {Token::Comment, through(U"*/")};
    if (text[0] == '`' && syntax == Syntax::JavaScript)
        return {Token::String, std::min(text.find('`', 1), text.size() - 1) + 1};
    size_t end = 1;
    if (text[0] == '"' || text[0] == '\'') {
        while (end < text.size() && text[end] != text[0] && text[end] != '\n')
            end += text[end] == '\\' ? 2 : 1;
        return {Token::String, std::min(end + 1, text.size())};
    }
    const bool attribute = text[0] == '@' && syntax == Syntax::Wgsl;
    if (!is_word_character(text[0]) && text[0] != '#' && !attribute) return {Token::Plain, 1};
    const bool number = is_digit(text[0]);
    while (end < text.size() &&
           (is_word_character(text[end]) || (number && (text[end] == '.' || text[end] == '\''))))
        ++end;
    if (number) return {Token::Number, end};
    return {text[0] == '#' || attribute ? Token::Keyword
                                        : token_of_word(to_utf8(text.substr(0, end)), syntax),
            end};
}

}  // namespace

Syntax syntax_of(Language language) {
    constexpr std::array kAll{Syntax::Cpp,  Syntax::Cpp,  Syntax::OpenCl,
                              Syntax::Glsl, Syntax::Hlsl, Syntax::Wgsl};
    return kAll.at(static_cast<size_t>(language));
}

std::optional<Syntax> syntax_named(std::string_view name) {
    constexpr std::array<std::string_view, 6> kNames{"c cc cpp cxx h hpp cu cuh cuda",
                                                     "cl opencl",
                                                     "comp glsl",
                                                     "hlsl",
                                                     "wgsl",
                                                     "js mjs ts javascript"};
    for (size_t i = 0; i < kNames.size(); ++i) {
        if (std::ranges::count(split(kNames.at(i), ' '), lower_case(name)) > 0)
            return static_cast<Syntax>(i);
    }
    return std::nullopt;
}

Syntax syntax_of(const fs::path& name, std::string_view text) {
    if (const auto named = syntax_named(replace_all(name.extension(), ".", ""))) return *named;
    if (contains(text, "navigator.gpu")) return Syntax::JavaScript;
    return contains(text, "int main") ? Syntax::Cpp : syntax_of(language_of(name, text));
}

std::vector<Token> tokens_of(std::u32string_view text, Syntax syntax) {
    std::vector<Token> tokens;
    while (tokens.size() < text.size()) {
        const std::u32string_view rest = text.substr(tokens.size());
        const auto [token, length] = first_token(rest, syntax);
        // A WebGPU program holds its shader in a template literal.
        if (rest[0] == '`' && rest.substr(0, length).find(U"@compute") != std::u32string_view::npos)
            std::ranges::copy(tokens_of(rest.substr(0, length), Syntax::Wgsl),
                              std::back_inserter(tokens));
        else
            tokens.insert(tokens.end(), length, token);
    }
    return tokens;
}

float draw_tokens(Ui& ui, Face face, Point corner, std::u32string_view text,
                  std::span<const Token> tokens) {
    const Theme& theme = ui.theme;
    const std::array colours{theme.text,   theme.keyword, theme.builtin,
                             theme.number, theme.string,  theme.comment};
    float width = 0;
    for (size_t first = 0, end = 0; first < text.size(); first = end) {
        while (end < text.size() && tokens[end] == tokens[first]) ++end;
        const std::string run = to_utf8(text.substr(first, end - first));
        ui.text(face, corner + Point{width, 0}, colours[static_cast<size_t>(tokens[first])], run);
        width += ui.width(face, run);
    }
    return width;
}

void code_label(Ui& ui, Face face, Rect area, std::string_view code) {
    std::u32string text = to_utf32(replace_all(std::string(code.substr(0, 1000)), "\t", " "));
    const auto fit = static_cast<size_t>(area.w / ui.width(face, "m"));
    if (text.size() > fit) text = text.substr(0, std::max<size_t>(fit, 1) - 1) + U"…";
    const Ui::Clip clip(ui, area);
    draw_tokens(ui, face, area.with_height(ui.height(face)).corner(), text,
                tokens_of(text, syntax_of(ui.words)));
}

}  // namespace ww
