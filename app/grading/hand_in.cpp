#include "grading/hand_in.h"

#include <nlohmann/json.hpp>

#include "base/text.h"
#include "base/text_file.h"
#include "course/document.h"
#include "course/exercise.h"

namespace ww {
namespace {

using Json = nlohmann::json;

constexpr int kFormat = 1;
constexpr u64 kMostBytes = u64{128} << 20;

std::string extension_of(const fs::path& path) { return lower_case(path.extension().string()); }

Submission read_submission(const Lesson& lesson, const fs::path& file) {
    Submission submission{valid_utf8(file.stem().string()), file};
    if (extension_of(file) != kHandInExtension) {
        submission.source = read_text(file).map([](TextFile text) { return std::move(text.text); });
        return submission;
    }
    const auto work = load_hand_in(file);
    if (work && !trim(work->name).empty()) submission.student = trim(work->name);
    if (!work)
        submission.source = error_of(work);
    else if (!work->answers.contains(lesson.id))
        submission.source = fail("It has no answer to {}.", lesson.id);
    else
        submission.source = work->answers.at(lesson.id);
    return submission;
}

/// Sorted, and without what archivers and file managers leave behind.
std::vector<fs::path> entries_of(const fs::path& folder) {
    std::vector<fs::path> entries;
    std::error_code error;
    for (const auto& entry : fs::directory_iterator(folder, error)) {
        const std::string name = entry.path().filename();
        if (!name.starts_with('.') && name != "__MACOSX" && name != "Thumbs.db" &&
            name != "desktop.ini")
            entries.push_back(entry.path());
    }
    std::ranges::sort(entries);
    return entries;
}

/// A link in a student's archive might lead to the solution, or to another student's work.
Submission refuse_link(const fs::path& path) {
    return {valid_utf8(path.stem().string()), path,
            fail("It is a link, and links are not followed.")};
}

bool could_be_answer(const Lesson& lesson, const fs::path& file) {
    return extension_of(file) == kHandInExtension ||
           extension_of(file) == extension_of(exercise_of(lesson)->setup.kernel);
}

Submission read_students_folder(const Lesson& lesson, const fs::path& folder) {
    const fs::path starter = exercise_of(lesson)->setup.kernel.filename();
    std::vector<fs::path> files = entries_of(folder);
    std::erase_if(files, [&](const fs::path& file) { return !could_be_answer(lesson, file); });
    if (std::ranges::count(files, folder / starter) > 0) files = {folder / starter};
    std::error_code error;
    Submission submission =
        files.size() != 1
            ? Submission{"", folder,
                         fail("It needs exactly one {} or {} file, and has {}.",
                              starter.extension().string(), kHandInExtension, files.size())}
        : fs::is_symlink(files[0], error) ? refuse_link(files[0])
                                          : read_submission(lesson, files[0]);
    submission.student = valid_utf8(folder.filename().string());
    return submission;
}

}  // namespace

fs::path answer_path(const Lesson& lesson) {
    return edit_path(lesson.id, std::string(kExerciseStep), exercise_of(lesson)->setup.kernel);
}

Result<HandIn> gather_work(const Catalogue& catalogue, std::string name) {
    HandIn work{std::move(name)};
    std::error_code error;
    for (const Lesson* lesson : catalogue.lessons()) {
        if (exercise_of(*lesson) == nullptr || !fs::exists(answer_path(*lesson), error)) continue;
        auto file = read_text(answer_path(*lesson));
        if (!file) return error_of(file);
        work.answers[lesson->id] = std::move(file->text);
    }
    if (work.answers.empty())
        return fail("There is nothing to hand in: no exercise has been changed yet.");
    return work;
}

Result<> save_hand_in(const HandIn& work, const fs::path& path) {
    const Json json{{"format", kFormat}, {"name", work.name}, {"answers", work.answers}};
    return write_file(path, json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n");
}

Result<HandIn> load_hand_in(const fs::path& path) {
    const auto bytes = read_file(path, kMostBytes);
    if (!bytes) return error_of(bytes);
    try {
        const Json json = Json::parse(*bytes);
        if (json.at("format").get<double>() > kFormat)
            return fail("A newer Warpwalk made {}.", path.filename().string());
        return HandIn{json.at("name"), json.at("answers")};
    } catch (const Json::exception&) {
        return fail("{} is damaged, or is no file that Hand in made.", path.filename().string());
    }
}

Result<std::vector<Submission>> find_submissions(const Lesson& lesson,
                                                 std::span<const fs::path> paths) {
    std::vector<Submission> submissions;
    std::error_code error;
    for (const fs::path& path : paths) {
        if (!fs::exists(path, error)) return fail("There is no file or folder {}.", path.string());
        if (!fs::is_directory(path, error)) {
            submissions.push_back(read_submission(lesson, path));
            continue;
        }
        for (const fs::path& entry : entries_of(path)) {
            if (fs::is_symlink(entry, error))
                submissions.push_back(refuse_link(entry));
            else if (fs::is_directory(entry, error))
                submissions.push_back(read_students_folder(lesson, entry));
            else if (could_be_answer(lesson, entry))
                submissions.push_back(read_submission(lesson, entry));
            else
                submissions.push_back({valid_utf8(entry.stem().string()), entry,
                                       fail("It is neither a {} nor a {} file.",
                                            exercise_of(lesson)->setup.kernel.extension().string(),
                                            kHandInExtension)});
        }
    }
    if (submissions.empty()) return fail("There is no file in {}.", paths.front().string());
    return submissions;
}

}  // namespace ww
