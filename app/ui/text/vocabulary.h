// Which words of a language are keywords, and which are built in.
#pragma once

#include "ui/text/syntax.h"

namespace ww {

Token token_of_word(std::string_view word, Syntax syntax);

}  // namespace ww
