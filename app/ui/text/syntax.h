// Colours for source code in the languages of the C family.
#pragma once

#include <span>

#include "recording/language.h"
#include "ui/kit/ui.h"

namespace ww {

enum class Token : u8 { Plain, Keyword, Builtin, Number, String, Comment };

/// `Cpp` is also C, CUDA, and the host side of OpenCL and Vulkan.
enum class Syntax : u8 { Cpp, OpenCl, Glsl, Hlsl, Wgsl, JavaScript };
Syntax syntax_of(Language language);
/// By an extension or a fenced block's label, in any case and without a dot.
std::optional<Syntax> syntax_named(std::string_view name);
/// By a file's extension, or else by its text.
Syntax syntax_of(const fs::path& name, std::string_view text);

/// One for each character.
std::vector<Token> tokens_of(std::u32string_view text, Syntax syntax = Syntax::Cpp);

/// One line without tabs. `tokens` begins with its first character's. Returns the width.
float draw_tokens(Ui& ui, Face face, Point corner, std::u32string_view text,
                  std::span<const Token> tokens);
/// A line of a kernel on its own, clipped to its place.
void code_label(Ui& ui, Face face, Rect area, std::string_view code);

}  // namespace ww
