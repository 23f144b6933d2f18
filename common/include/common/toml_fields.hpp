#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <toml++/toml.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "common/error.hpp"
#include "common/formula.hpp"
#include "common/text.hpp"

namespace clprog::common {

using Words = std::vector<std::string>;

/// Throws BadInput, whose message starts with `origin` and the line.
[[nodiscard]] toml::table parse_toml(std::string_view text, const std::string& origin);

/// Typed access to a TOML table, which remembers the keys asked for so that a misspelt one is not ignored.
class Fields {
public:
    Fields(const toml::node& node, const std::string& origin) : node_(node), origin_(origin) {
        if (!node.is_table()) fail(node, "expected a table");
    }

    [[noreturn]] void fail(const toml::node& where, const std::string& what) const {
        throw BadInput(fmt::format("{}:{}: {}", origin_, where.source().begin.line, what));
    }

    [[noreturn]] void fail(const std::string& key, const std::string& what) const {
        const toml::node* value = node_.as_table()->get(key);
        fail(value != nullptr ? *value : node_, fmt::format("'{}' {}", key, what));
    }

    const toml::node* find(const std::string& key) {
        known_.push_back(key);
        return node_.as_table()->get(key);
    }

    template <class T>
    std::optional<T> get(const std::string& key) {
        const toml::node* node = find(key);
        return node == nullptr ? std::nullopt : std::optional(as<T>(*node, key));
    }

    template <class T>
    std::optional<std::vector<T>> list(const std::string& key) {
        const toml::node* node = find(key);
        if (node == nullptr) return std::nullopt;
        if (!node->is_array()) fail(key, "must be a list");
        std::vector<T> values;
        for (const auto& element : *node->as_array()) values.push_back(as<T>(element, key));
        return values;
    }

    std::string text(const std::string& key) { return get<std::string>(key).value_or(""); }

    std::size_t count(const std::string& key, std::size_t most) {
        const double value = get<double>(key).value_or(1);
        if (value < 1 || value > static_cast<double>(most) || value != std::floor(value)) {
            fail(key, fmt::format("must be a whole number from 1 to {}", most));
        }
        return static_cast<std::size_t>(value);
    }

    template <class Enum>
    Enum choice(const std::string& key, const Words& names, Enum fallback) {
        const auto word = get<std::string>(key);
        if (!word) return fallback;
        const auto found = std::ranges::find(names, *word);
        if (found == names.end()) fail(key, fmt::format("must be one of {}", fmt::join(names, ", ")));
        return static_cast<Enum>(found - names.begin());
    }

    std::optional<Formula> formula(const std::string& key, std::span<const std::string> variables) {
        const auto source = get<std::string>(key);
        return source ? std::optional(parse(key, *source, variables)) : std::nullopt;
    }

    [[nodiscard]] Formula parse(const std::string& key, const std::string& source,
                                std::span<const std::string> variables) const {
        try {
            return {source, variables};
        } catch (const BadInput& error) {
            fail(key, fmt::format("is not a formula: {}", error.what()));
        }
    }

    void reject_unknown_keys() const {
        for (const auto& [key, value] : *node_.as_table()) {
            if (std::ranges::find(known_, key.str()) != known_.end()) continue;
            fail(value, fmt::format("unknown key '{}'{}", key.str(), suggestion(key.str(), known_)));
        }
    }

private:
    template <class T>
    [[nodiscard]] T as(const toml::node& node, const std::string& key) const {
        const std::optional<T> value = node.value<T>();
        if constexpr (std::is_same_v<T, double>) {
            if (!value || std::isnan(*value)) fail(key, "must be a number");
        } else if (!value) {
            fail(key, std::is_same_v<T, bool> ? "must be true or false" : "must be text");
        }
        return *value;
    }

    const toml::node& node_;
    const std::string& origin_;
    Words known_;
};

}  // namespace clprog::common
