// Threads beside the buffers, each element in the colour of the thread that touched it.
#pragma once

#include "ui/editor/text_buffer.h"
#include "ui/views/legend.h"
#include "ui/views/volume_field.h"

namespace ww {

class MappingView {
public:
    /// Returns what was clicked, and leaves it to the caller to pick it.
    std::optional<Pick> draw(Ui& ui, Rect area, Exhibit& exhibit);
    /// Where a thread or an element was last drawn, if it was in sight.
    std::optional<Rect> area_of(const Pick& pick) const;
    /// Back to the whole picture.
    void reset();

private:
    /// The threads, a buffer, or a buffer once more as flat memory.
    struct Pane {
        BufferId buffer = kNone;
        bool flat = false;
        Cells cells;
        u64 version = 0;
        CellField plane;
        VolumeField volume;
        bool as_volume = false;

        std::optional<Rect> area_of(i64 index) const;
    };

    void choose_panes(Exhibit& exhibit, const Theme& theme);
    std::vector<Rect> place_panes(Rect area, const Exhibit& exhibit);
    std::optional<Pick> draw_pane(Ui& ui, Rect area, Exhibit& exhibit, Pane& pane);
    void draw_title(Ui& ui, Rect row, Exhibit& exhibit, Pane& pane, const FieldContent& content);
    void draw_row_length(Ui& ui, Rect& row, Exhibit& exhibit, const Pane& pane,
                         const std::string& name);
    void draw_links(Ui& ui, Rect area, Exhibit& exhibit) const;
    void draw_footer(Ui& ui, Rect row, Exhibit& exhibit);
    void follow_pick(Exhibit& exhibit);

    std::map<std::string, Pane> kept_;  ///< by name, so that a new run keeps the zoom
    std::vector<Pane*> panes_;
    std::tuple<u64, u64, ColourBy, bool, Theme> cells_key_;
    u64 versions_ = 0;
    u64 cells_version_ = 0;
    std::tuple<std::vector<FieldShape>, Rect, Layout> places_key_;
    std::vector<Rect> places_;
    VolumeCamera volume_camera_;
    Legend legend_;
    u64 picks_ = 0;
    TextBuffer row_length_;
    BufferId reshaping_ = kNone;
};

}  // namespace ww
