// A lesson's text, code and pictures as HTML that refers to nothing outside itself. Every text is
// escaped here; assets/handout.css has the classes.
#pragma once

#include <set>

#include "ui/editor/code_editor.h"
#include "ui/text/syntax.h"

namespace ww::html {

/// For an element's contents, or an attribute in quotes.
std::string escaped(std::string_view text);
/// `opening` is a tag's name and attributes, and `contents` is HTML.
std::string element(std::string_view opening, std::string_view contents);

/// Markdown, with pictures from `folder`. A link becomes its text, and a web address follows it.
std::string prose(const Ui& ui, std::string_view markdown, const fs::path& folder);
/// One line of Markdown, with no element around it.
std::string phrase(std::string_view markdown);
/// Throws if there is no memory for it.
std::string picture(const Image& image, std::string_view description);

struct Listing {
    std::string_view text;
    Syntax syntax = Syntax::Cpp;
    std::set<u32> marked;
    LineNotes notes;
    /// Only lines this near to a marked one are shown.
    std::optional<u32> reach;
};
/// With line numbers. `error` is the colour of the notes that tell of a fault.
std::string listing(const Listing& code, Colour error);

}  // namespace ww::html
