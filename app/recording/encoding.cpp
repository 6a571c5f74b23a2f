#include "recording/encoding.h"

#include <cstring>
#include <nlohmann/json.hpp>

#include "recording/fields.h"

namespace ww {
namespace {

using Json = nlohmann::json;

static_assert(std::endian::native == std::endian::little,
              "arrays are stored as they lie in memory");

/// Element types whose arrays are stored as raw memory. They have no padding.
template <class T>
concept Packed = std::is_integral_v<T> || std::is_same_v<T, Event> || std::is_same_v<T, Stray> ||
                 std::is_same_v<T, FinishedBlock> || std::is_same_v<T, HostLine> ||
                 std::is_same_v<T, TimeSpan> || std::is_same_v<T, Placement>;
static_assert(std::has_unique_object_representations_v<TimeSpan>);
static_assert(std::has_unique_object_representations_v<Event> && sizeof(Event) == 40);

template <class T>
concept Simple = std::is_arithmetic_v<T> || std::is_enum_v<T> || std::is_same_v<T, std::string>;

class Writer {
public:
    std::string finish(const Json& document) const {
        std::string head;
        Json::to_cbor(document, head);
        const u64 length = head.size();
        std::string bytes;
        bytes.reserve(sizeof length + length + array_bytes_);
        bytes.append(reinterpret_cast<const char*>(&length), sizeof length).append(head);
        for (const std::string_view array : arrays_) bytes.append(array);
        return bytes;
    }

    template <Simple T>
    Json write(const T& value) {
        return value;
    }

    template <class T>
    Json write(const std::optional<T>& value) {
        return value ? write(*value) : Json();
    }

    template <class T>
    Json write(const std::vector<T>& values) {
        Json list = Json::array();
        if constexpr (Packed<T>) {
            list = {array_bytes_, values.size()};
            arrays_.emplace_back(reinterpret_cast<const char*>(values.data()),
                                 values.size() * sizeof(T));
            array_bytes_ += arrays_.back().size();
        } else {
            for (const T& value : values) list.push_back(write(value));
        }
        return list;
    }

    template <class T>
    Json write(const T& value) {
        Json object = Json::object();
        auto visit = [&](const char* name, const auto& field) { object[name] = write(field); };
        fields(visit, const_cast<T&>(value));  // one list of fields serves both directions
        return object;
    }

private:
    std::vector<std::string_view> arrays_;
    u64 array_bytes_ = 0;
};

class Reader {
public:
    explicit Reader(std::string_view arrays) : arrays_(arrays) {}

    template <Simple T>
    void read(const Json& json, T& value) {
        // Converting one that is out of range is undefined.
        if (json.is_number_float() && !std::is_floating_point_v<T>)
            throw std::domain_error("a fraction stands for a whole number");
        json.get_to(value);
    }

    template <class T>
    void read(const Json& json, std::optional<T>& value) {
        if (!json.is_null()) read(json, value.emplace());
    }

    template <class T>
    void read(const Json& json, std::vector<T>& values) {
        if constexpr (Packed<T>) {
            u64 start = 0, count = 0;
            read(json.at(0), start);
            read(json.at(1), count);
            if (start > arrays_.size() || count > (arrays_.size() - start) / sizeof(T))
                throw std::out_of_range("an array is cut short");
            values.resize(count);
            if (count > 0) std::memcpy(values.data(), arrays_.data() + start, count * sizeof(T));
        } else {
            for (const Json& item : json) read(item, values.emplace_back());
        }
    }

    template <class T>
    void read(const Json& json, T& value) {
        auto visit = [&](const char* name, auto& field) {
            if (const auto found = json.find(name); found != json.end()) read(*found, field);
        };
        fields(visit, value);
    }

private:
    std::string_view arrays_;
};

}  // namespace

template <class T>
std::string encode(const T& value) {
    Writer writer;
    return writer.finish(writer.write(value));
}

template <class T>
Result<T> decode(std::string_view bytes) {
    u64 length = 0;
    if (bytes.size() >= sizeof length) std::memcpy(&length, bytes.data(), sizeof length);
    if (length == 0 || length > bytes.size() - sizeof length) return fail("The data is cut short.");
    bytes.remove_prefix(sizeof length);
    try {
        T value;
        Reader(bytes.substr(length)).read(Json::from_cbor(bytes.substr(0, length)), value);
        return value;
    } catch (const std::exception& error) {
        return fail("The data is damaged: {}.", error.what());
    }
}

#define WW_ENCODED(T)                      \
    template std::string encode(const T&); \
    template decltype(decode<T>({})) decode<T>(std::string_view);
WW_ENCODED(Job)
WW_ENCODED(DeviceModule)
WW_ENCODED(HostCode)
WW_ENCODED(Request)
WW_ENCODED(Progress)
WW_ENCODED(Report)
WW_ENCODED(Ending)
WW_ENCODED(std::vector<Inventory>)

}  // namespace ww
