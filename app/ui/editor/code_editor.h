// The source editor, with what a run has to say about each line.
#pragma once

#include <map>

#include "ui/editor/text_buffer.h"
#include "ui/kit/widgets.h"
#include "ui/text/syntax.h"

namespace ww {

struct LineNote {
    std::string text;  ///< at the right margin
    Colour colour = 0;
    Colour background = 0;
    u32 error_column = 0;  ///< in bytes from 1, as compilers count; the word there is underlined
    std::string tip;
};
/// Lines count from 1 here, as in a report.
using LineNotes = std::map<u32, LineNote>;

class CodeEditor {
public:
    struct Pointed {
        u32 hovered = 0;
        u32 clicked = 0;  ///< on its number or its note
    };

    /// `name` is the file's, and helps to tell its language.
    Pointed draw(Ui& ui, Rect area, const fs::path& name, TextBuffer& buffer,
                 const LineNotes& notes, bool read_only);
    void reveal_line(u32 line) { revealed_ = line; }
    void to_top();
    void open_find(Ui& ui, const TextBuffer& buffer);

private:
    void draw_find_bar(Ui& ui, Rect bar, TextBuffer& buffer);
    void find_next(TextBuffer& buffer, size_t from, bool backwards);
    void follow_cursor(Ui& ui, const TextBuffer& buffer, float width);
    /// Returns where the code ends.
    float draw_code(Ui& ui, Rect row, const TextBuffer& buffer, size_t line, u32 error_column);

    Scroller scroller_;
    Face face_ = Face::Mono;
    float row_ = 0;
    u32 revealed_ = 0;
    float left_ = 0;
    std::vector<Token> tokens_;
    u64 version_ = 0;
    bool finding_ = false;
    TextBuffer wanted_;
    std::vector<size_t> matches_;
    std::pair<u64, u64> matched_;  ///< the versions of the text and of what is wanted
};

}  // namespace ww
