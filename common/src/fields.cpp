#include "common/fields.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "common/error.hpp"
#include "common/text.hpp"

namespace clprog::common {

Fields::Fields(const Node& table) : table_(table) {
    if (table.as<Node::Table>() == nullptr) table.fail("expected a table");
}

void Fields::fail(const std::string& key, std::string_view what) const {
    const Node* value = table_.find(key);
    (value != nullptr ? *value : table_).fail(fmt::format("'{}' {}", key, what));
}

const Node* Fields::find(const std::string& key) {
    known_.push_back(key);
    return table_.find(key);
}

const Node* Fields::table(const std::string& key) {
    const Node* node = find(key);
    if (node != nullptr && node->as<Node::Table>() == nullptr) fail(key, "must be a table");
    return node;
}

const Node::List* Fields::items(const std::string& key, std::string_view kind) {
    const Node* node = find(key);
    if (node == nullptr) return nullptr;
    if (node->as<Node::List>() == nullptr) fail(key, fmt::format("must be a list of {}", kind));
    return node->as<Node::List>();
}

template <class T>
std::optional<T> Fields::get(const std::string& key) {
    const Node* node = find(key);
    if (node == nullptr) return std::nullopt;
    const auto* value = node->as<T>();
    if constexpr (std::is_same_v<T, double>) {
        if (value == nullptr || std::isnan(*value)) fail(key, "must be a number");
    } else if constexpr (std::is_same_v<T, bool>) {
        if (const auto* number = node->as<double>(); number != nullptr && *number == std::floor(*number)) {
            return *number != 0;
        }
        if (value == nullptr) fail(key, "must be true or false");
    } else if (value == nullptr) {
        fail(key, "must be text");
    }
    return *value;
}

template std::optional<bool> Fields::get(const std::string&);
template std::optional<double> Fields::get(const std::string&);
template std::optional<std::string> Fields::get(const std::string&);

template <class T>
std::optional<std::vector<T>> Fields::list(const std::string& key) {
    constexpr bool wants_numbers = std::is_same_v<T, double>;
    constexpr std::string_view kind = wants_numbers ? "numbers" : "texts in quotes";
    const Node* node = find(key);
    if (node == nullptr) return std::nullopt;
    if constexpr (wants_numbers) {
        const auto* numbers = node->as<Node::Numbers>();
        if (numbers != nullptr && std::ranges::none_of(*numbers, [](double x) { return std::isnan(x); })) {
            return *numbers;
        }
    }
    std::vector<T> values;
    for (const Node& item : *items(key, kind)) {
        if (item.as<T>() == nullptr) fail(key, fmt::format("must be a list of {}", kind));
        values.push_back(*item.as<T>());
    }
    return values;
}

template std::optional<std::vector<double>> Fields::list(const std::string&);
template std::optional<Words> Fields::list(const std::string&);

std::size_t Fields::count(const std::string& key, std::size_t most) {
    const double value = get<double>(key).value_or(1);
    if (value < 1 || value > static_cast<double>(most) || value != std::floor(value)) {
        fail(key, fmt::format("must be a whole number from 1 to {}", most));
    }
    return static_cast<std::size_t>(value);
}

std::optional<std::size_t> Fields::index(const std::string& key) {
    const auto value = get<double>(key);
    if (!value) return std::nullopt;
    if (*value < 0 || *value > 1e9 || *value != std::floor(*value)) fail(key, "must be a whole number from 0");
    return static_cast<std::size_t>(*value);
}

std::size_t Fields::position_in(const std::string& key, const Words& names) {
    const auto found = std::ranges::find(names, text(key));
    if (found == names.end()) fail(key, fmt::format("must be one of {}", fmt::join(names, ", ")));
    return static_cast<std::size_t>(found - names.begin());
}

std::optional<Formula> Fields::formula(const std::string& key, std::span<const std::string> variables) {
    const auto source = get<std::string>(key);
    return source ? std::optional(parse(key, *source, variables)) : std::nullopt;
}

Formula Fields::parse(const std::string& key, const std::string& source, std::span<const std::string> variables) const {
    try {
        return {source, variables};
    } catch (const BadInput& error) {
        fail(key, fmt::format("is not a formula: {}", error.what()));
    }
}

void Fields::reject_unknown_keys() const {
    for (const auto& [key, value] : *table_.as<Node::Table>()) {
        if (std::ranges::count(known_, key) == 0) {
            value.fail(fmt::format("unknown key '{}'{}", key, suggestion(key, known_)));
        }
    }
}

}  // namespace clprog::common
