#include "window/window_test.h"

namespace ww::testing {
namespace {

using Lessons = WindowTest;

Colour warp_colour(Driver& app, ThreadId thread) {
    return colour_of(colour_of(app.exhibit().geometry(), thread, ColourBy::Warp));
}

TEST_F(Lessons, OpenOneMoveASliderTypeAChangeAndSeeTheNewMap) {
    Driver& app = start("");
    EXPECT_EQ(app.desk().visit()->lesson().id, "start/why-parallel");
    app.click("lessons");
    const Point over = app.find("lesson/start/why-parallel").centre();
    for (int turns = 0; turns < 200 && (!app.shows("lesson/cuda/matrix") ||
                                        app.find("lesson/cuda/matrix").y >= over.y + 100);
         ++turns)
        app.wheel(over, -1);
    app.click("lesson/cuda/matrix");
    app.click("next");
    app.press("Next");
    ASSERT_EQ(app.desk().visit()->step().id, "overhang");
    EXPECT_EQ(app.exhibit().geometry().grid, (Dim3{3, 2}));

    const Rect slider = app.find("slider/width");
    app.drag(slider.centre(), {slider.x - 20, slider.centre().y});
    app.press("Right Right Right Right Right Right");
    ASSERT_EQ(app.desk().visit()->settings.at("width"), 10);
    EXPECT_EQ(app.exhibit().geometry().grid, (Dim3{2, 2}));

    app.retype("C[i]", "C[(3 * i + 1) % (width * height)]");
    app.press("Escape Escape");
    const ElementMap& map = map_of(app.exhibit().report(), "C");
    const Image screen = app.window().screenshot();
    ASSERT_EQ(map.writer.size(), 140U);
    for (u32 i = 0; i < 140; ++i) {
        const u32 row = i / 10, column = i % 10, element = (3 * i + 1) % 140;
        const ThreadId thread = (row / 8 * 2 + column / 8) * 64 + row % 8 * 8 + column % 8;
        EXPECT_EQ(map.writer[element], thread);
        EXPECT_EQ(app.colour_in(screen, app.cell(app.element("C", element))),
                  warp_colour(app, thread))
            << "element " << element;
    }
    EXPECT_TRUE(app.exhibit().report().wrong_result());
}

TEST_F(Lessons, APredictionHidesTheResultUntilACellIsClicked) {
    Driver& app = start_step("cuda/matrix", "many-blocks");
    const Image hidden = app.window().screenshot();
    EXPECT_EQ(app.colour_in(hidden, app.cell(app.element("C", 0))),
              app.colour_in(hidden, app.cell(app.element("C", 35))));
    const std::string shipped = app.source();
    app.click("code");
    app.type("x");
    EXPECT_EQ(app.source(), shipped);

    app.click(app.cell(app.element("C", 3)).centre());
    ASSERT_TRUE(app.desk().visit()->answer);
    EXPECT_FALSE(app.desk().visit()->answer->correct());
    EXPECT_THAT(app.desk().visit()->answer->right, ElementsAre(2 * 9 + 7));
    const Image shown = app.window().screenshot();
    EXPECT_NE(app.colour_in(shown, app.cell(app.element("C", 0))),
              app.colour_in(shown, app.cell(app.element("C", 35))));

    app.click("again");
    app.click(app.cell(app.element("C", 2 * 9 + 7)).centre());
    EXPECT_TRUE(app.desk().visit()->answer->correct());
    app.press("Next Prior");
    EXPECT_TRUE(app.desk().visit()->answer->correct());
}

TEST_F(Lessons, AChoiceIsMarkedAndHalfAMillionElementsZoomDownToOne) {
    Driver& app = start_step("cuda/big-matrix", "one-of-them");
    app.click("choice/1");
    EXPECT_TRUE(app.desk().visit()->answer->correct());

    const Pick wanted = app.element("M", 300 * 1024 + 700);
    EXPECT_LT(app.cell(wanted).w, 1);
    for (int turn = 0; turn < 6; ++turn) app.click("buffer/M/0/in");
    EXPECT_GT(app.cell(wanted).w, 25);
    const Point centre = app.cell(wanted).centre();
    app.drag(centre, centre + Point{-100, 60});
    EXPECT_NEAR(app.cell(wanted).centre().x, centre.x - 100, 2);
    app.click(app.cell(app.element("M", 300 * 1024 + 704)).centre());
    // That block was not among those kept in detail, so it has been recorded for the click. A run
    // that took long is repeated only when asked.
    if (!app.desk().ran_quickly() && app.shows("record")) app.click("record");
    EXPECT_EQ(app.exhibit().block(), 18U * 64 + 44);
    EXPECT_TRUE(app.exhibit().launch()->has_detail(app.exhibit().block()));
    EXPECT_GT(app.cell({.thread = app.exhibit().subject()}).w, 25);
    app.wheel(centre, -20);
    EXPECT_LT(app.cell(wanted).w, 1);
}

TEST_F(Lessons, ThreadsElementsAndLinesShowTheirAccesses) {
    Driver& app = start_step("cuda/matrix", "overhang");
    const BufferId c = app.element("C", 0).buffer;
    app.move(app.cell({.thread = 64 + 9}).centre());
    EXPECT_NE(app.exhibit().highlight().buffers.at(c).at(20 + 9) & Marks::kWrite, 0);
    app.click(app.cell(app.element("C", 8 * 20)).centre());
    EXPECT_EQ(app.exhibit().subject(), 3U * 64);
    app.click("line/7");
    EXPECT_EQ(app.exhibit().highlight().threads.marked().size(), 280U);
}

TEST_F(Lessons, PlaybackGoesBothWays) {
    Driver& app = start_step("cuda/matrix", "overhang");
    const auto written = [&] {
        return app.exhibit().scene().map_of(app.element("C", 0).buffer)->written;
    };
    const Rect bar = app.find("scrub");
    app.drag(bar.centre(), {bar.x - 10, bar.centre().y});
    EXPECT_EQ(written(), 0U);
    app.click("step-on");
    app.press("Right");
    EXPECT_EQ(written(), 64U);
    app.click("step-back");
    EXPECT_EQ(written(), 32U);

    app.click("grain");
    app.press("Right Right");
    ASSERT_NE(app.exhibit().step(), nullptr);
    EXPECT_EQ(app.exhibit().step()->warp, 1U);
    app.click("view/warps");
    EXPECT_EQ(app.exhibit().geometry().warp_of(app.exhibit().subject()), 1U);
    app.click("speed");
    app.press("space");
    app.until([&] { return written() >= 64; });
    app.press("space");
    EXPECT_FALSE(app.exhibit().moment().is_end());
}

TEST_F(Lessons, TheVolumeTurnsAndItsCubesCanBeClicked) {
    Driver& app = start("cuda/volume");
    const Point before = app.cell({.thread = 0}).centre();
    const Point middle = app.find("threads").centre();
    app.click(before);
    EXPECT_EQ(app.exhibit().picked().thread, 0U);
    app.drag(middle, middle + Point{90, 0});
    EXPECT_GT(std::abs(app.cell({.thread = 0}).x - before.x), 20);
    EXPECT_EQ(app.exhibit().picked().thread, 0U);
}

TEST_F(Lessons, PanelsThemeZoomAndPlaceAreRemembered) {
    Driver& app = start_step("cuda/matrix", "overhang");
    const Point divider = app.find("divider/text").centre();
    app.drag(divider, divider + Point{120, 0});
    const Rect editor = app.find("code");
    app.click("maximise/3");
    EXPECT_GT(app.find("code").h, 2 * editor.h);
    EXPECT_FALSE(app.shows("threads"));
    app.press("Escape");
    EXPECT_EQ(app.find("code"), editor);
    const Colour dark = app.window().screenshot().at(5, 500);
    app.click("theme");
    app.click("language");
    app.press("ctrl+equal ctrl+equal ctrl+minus");
    const float scale = app.ui().scale();
    EXPECT_GT(scale, 1);

    Driver& again = start("");
    EXPECT_EQ(again.desk().visit()->step().id, "overhang");
    EXPECT_EQ(again.ui().scale(), scale);
    EXPECT_EQ(again.ui().translation.language(), "zh");
    EXPECT_NE(again.window().screenshot().at(5, 500), dark);
    EXPECT_NEAR(again.find("divider/text").centre().x * scale, divider.x + 120, 8);
}

TEST_F(Lessons, ASmallWindowHasEveryControlAndF11PresentsInFullScreen) {
    Driver& app = start_step("cuda/matrix", "overhang");
    app.resize(1280, 720);
    for (const char* name : {"run", "device", "next", "slider/block_y", "colour/", "play", "scrub",
                             "code", "threads", "buffer/C", "dot/5"}) {
        const Rect area = app.find(name);
        EXPECT_TRUE(app.ui().screen().has(area.centre()) && area.w > 10) << name;
    }
    EXPECT_GT(app.cell({.thread = 0}).w * app.ui().scale(), 10);
    app.press("F11");
    app.until([&] { return app.ui().input().size == Point{1920, 1080}; });
    EXPECT_TRUE(app.desk().on_copies());
    EXPECT_GT(app.find("present/title").w, 300);
    app.press("F11");
    app.until([&] { return app.ui().input().size == Point{1280, 720}; });
}

TEST_F(Lessons, AtRestNothingIsDrawn) {
    Driver& app = start("cuda/matrix");
    app.click("code");
    for (int poll = 0; poll < 3; ++poll) EXPECT_FALSE(app.window().turn());
}

}  // namespace
}  // namespace ww::testing
