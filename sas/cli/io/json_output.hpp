#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace clsas {

/// Keeps members in the order given. A number that is not finite is written as `null`.
using Json = nlohmann::ordered_json;

/// One line, with its end. Bytes that are not UTF-8, as a file's name may hold, become U+FFFD.
[[nodiscard]] inline std::string json_line(const Json& value) {
    return value.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace clsas
