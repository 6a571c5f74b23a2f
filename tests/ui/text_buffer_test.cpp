#include "ui/editor/text_buffer.h"

#include <gmock/gmock.h>

#include <random>

#include "base/text.h"
#include "ui/text/syntax.h"

namespace ww {
namespace {

void type(TextBuffer& buffer, std::u32string_view text) {
    for (const char32_t c : text) c == '\n' ? buffer.break_line() : buffer.type(c);
}

TEST(TextBuffer, IndentsAfterABraceAndBackBeforeOne) {
    TextBuffer buffer;
    type(buffer, U"if (a) {\nb;\n}\nc;");
    EXPECT_EQ(buffer.utf8(), "if (a) {\n    b;\n}\nc;");
    TextBuffer pair("\tf() {}");
    pair.move_to(6);
    type(pair, U"\nx");
    EXPECT_EQ(pair.utf8(), "\tf() {\n\t\tx\n\t}");
}

TEST(TextBuffer, UndoTakesBackAWordAtATime) {
    TextBuffer buffer;
    type(buffer, U"int 行");
    buffer.undo();
    EXPECT_EQ(buffer.utf8(), "int");
    buffer.redo();
    EXPECT_EQ(buffer.utf8(), "int 行");
}

TEST(TextBuffer, IndentsAndCommentsTheSelectedLines) {
    TextBuffer buffer("a;\n  b;\nc;");
    buffer.select(0, 8);
    buffer.indent(false);
    EXPECT_EQ(buffer.utf8(), "    a;\n      b;\nc;");
    buffer.toggle_comment();
    EXPECT_EQ(buffer.utf8(), "    // a;\n    //   b;\nc;");
    buffer.toggle_comment();
    buffer.indent(true);
    EXPECT_EQ(buffer.utf8(), "a;\n  b;\nc;");
}

TEST(TextBuffer, KeepsItsColumnOverAShortLine) {
    TextBuffer buffer("abcdef\nx\nabcdef");
    buffer.move_to(4);
    buffer.move_lines(1, false);
    buffer.move_lines(1, false);
    EXPECT_EQ(buffer.cursor(), 13U);
    EXPECT_THAT(buffer.find_all(U"CD"), ::testing::ElementsAre(2, 11));
}

TEST(TextBuffer, AnyEditsCanAllBeUndoneAndRedone) {
    for (u32 seed = 0; seed < 200; ++seed) {
        std::mt19937 random(seed);
        const std::string original = seed % 2 == 0 ? "" : "void f() {\n\t// 注释\n\n}\n";
        TextBuffer buffer(original);
        for (int edit = 0; edit < 60; ++edit) {
            const size_t position = random() % (buffer.text().size() + 2);
            switch (random() % 9) {
            case 0: buffer.move_to(position, random() % 2 == 0); break;
            case 1: buffer.erase_to(position); break;
            case 2: buffer.indent(random() % 2 == 0); break;
            case 3: buffer.toggle_comment(); break;
            case 4: buffer.select_word(buffer.cursor()); break;
            default: type(buffer, std::u32string_view(U"a {}\n线").substr(random() % 6, 1));
            }
        }
        const std::string edited = buffer.utf8();
        for (int step = 0; step < 60; ++step) buffer.undo();
        ASSERT_EQ(buffer.utf8(), original) << seed;
        for (int step = 0; step < 60; ++step) buffer.redo();
        ASSERT_EQ(buffer.utf8(), edited) << seed;
    }
}

TEST(Syntax, EachLanguageHasItsOwnWords) {
    const auto kinds = [](const char* file, std::string_view text) {
        std::string letters;
        for (const Token token : tokens_of(to_utf32(text), syntax_of(file, text)))
            letters += ".kbnsc"[static_cast<size_t>(token)];
        return letters;
    };
    EXPECT_EQ(kinds("a.cu", "out local"), ".........");
    EXPECT_EQ(kinds("a.CL", "local uint4 get_local_id"), "kkkkk.kkkkk.bbbbbbbbbbbb");
    EXPECT_EQ(kinds("a.comp", "out uvec3 gl_A vector"), "kkk.kkkkk.bbbb.......");
    EXPECT_EQ(kinds("a.hlsl", "float4x4 m:SV_A"), "kkkkkkkk...bbbb");
    EXPECT_EQ(kinds("scratch", "@compute fn f(a:vec3u)"), "kkkkkkkk.kk.....kkkkk.");
    EXPECT_EQ(kinds("a.js", "await `a\n${b}` `@compute fn`"), "kkkkk.ssssssss..kkkkkkkk.kk.");
}

TEST(Syntax, GivesEachCharacterItsKindEvenWhenATokenIsLeftOpen) {
    const auto kinds = [](std::u32string_view text) {
        std::string letters;
        for (const Token token : tokens_of(text)) letters += ".kbnsc"[static_cast<size_t>(token)];
        return letters;
    };
    EXPECT_EQ(kinds(U"int a=1.5f;//注"), "kkk...nnnn.ccc");
    EXPECT_EQ(kinds(U"gridDim.x \"\\\"\""), "bbbbbbb...ssss");
    EXPECT_EQ(kinds(U"a/*"), ".cc");
    EXPECT_EQ(kinds(U"\"\\"), "ss");
}

}  // namespace
}  // namespace ww
