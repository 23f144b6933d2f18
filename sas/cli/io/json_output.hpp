#pragma once

#include <concepts>
#include <string>
#include <string_view>
#include <vector>

namespace clsas {

/// Text that is already JSON.
struct JsonText {
    std::string text;
};

[[nodiscard]] std::string to_json(const JsonText& value);

/// Bytes that are not UTF-8 become U+FFFD.
[[nodiscard]] std::string to_json(std::string_view text);

/// With the digits that read back as the same number; `null` if it is not finite.
[[nodiscard]] std::string to_json(double number);

template <std::integral T>
[[nodiscard]] std::string to_json(T value) {
    if constexpr (std::same_as<T, bool>) {
        return value ? "true" : "false";
    } else {
        return std::to_string(value);
    }
}

/// An object on one line, with its members in the order given.
class JsonObject {
public:
    template <class T>
    JsonObject& add(std::string_view key, const T& value);

    [[nodiscard]] std::string text() const { return '{' + members_ + '}'; }
    [[nodiscard]] std::string line() const { return text() + '\n'; }

private:
    std::string members_;
};

[[nodiscard]] std::string to_json(const JsonObject& object);

template <class T>
[[nodiscard]] std::string to_json(const std::vector<T>& values) {
    std::string text = "[";
    for (const T& value : values) {
        if (text.size() > 1) text += ", ";
        text += to_json(value);
    }
    return text + ']';
}

template <class T>
JsonObject& JsonObject::add(std::string_view key, const T& value) {
    if (!members_.empty()) members_ += ", ";
    members_ += to_json(key) + ": " + to_json(value);
    return *this;
}

}  // namespace clsas
