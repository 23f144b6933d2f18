#include "io/json_output.hpp"

#include <nlohmann/json.hpp>

namespace clsas {

std::string to_json(const JsonText& value) { return value.text; }

std::string to_json(std::string_view text) {
    return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string to_json(double number) { return nlohmann::json(number).dump(); }

std::string to_json(const JsonObject& object) { return object.text(); }

}  // namespace clsas
