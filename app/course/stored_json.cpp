#include "course/stored_json.h"

#include <fcntl.h>
#include <sys/file.h>

#include <thread>

#include "base/text_file.h"
#include "compile/job_cache.h"

namespace ww {
namespace {

constexpr int kLockTries = 200;  // a millisecond apart

}  // namespace

std::optional<StoredTrouble> read_stored(const fs::path& path, int format,
                                         const std::function<void(const nlohmann::json&)>& take) {
    using Kind = StoredTrouble::Kind;
    std::error_code error;
    if (!fs::exists(path, error)) return std::nullopt;
    const auto bytes = read_file(path);
    if (!bytes) return StoredTrouble{Kind::Unreadable, path, bytes.error()};
    const std::string text = decode_text(*bytes).value_or(TextFile{*bytes}).text;
    std::string cause;
    try {
        const auto json = nlohmann::json::parse(text);
        if (json.at("format").get<double>() > format) return StoredTrouble{Kind::Newer, path};
        take(json);
        return std::nullopt;
    } catch (const nlohmann::json::parse_error& mistake) {
        const std::string_view before = std::string_view(text).substr(0, mistake.byte - 1);
        cause = fmt::format("Line {} is not JSON.", std::ranges::count(before, '\n') + 1);
    } catch (const nlohmann::json::exception&) {
        cause = "A value is missing, or of the wrong kind.";
    }
    const fs::path aside = path.string() + ".damaged-" + digest_of(*bytes).substr(0, 8);
    fs::rename(path, aside, error);
    return StoredTrouble{Kind::Damaged, error ? path : aside, cause, !error};
}

Result<> write_stored(const fs::path& path, int format, nlohmann::json contents) {
    contents["format"] = format;
    return write_file(
        path, contents.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + "\n");
}

Descriptor lock_stored(const fs::path& path) {
    std::error_code error;
    fs::create_directories(path.parent_path(), error);
    // The folder's, since saving replaces the file.
    Descriptor folder(::open(path.parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    for (int i = 0;
         i < kLockTries && ::flock(folder.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
         ++i)
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    return folder;
}

}  // namespace ww
