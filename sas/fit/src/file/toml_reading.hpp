// What a problem file needs of TOML beyond common::Fields.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "common/toml_fields.hpp"

namespace clprog::sas::fitting {

using common::Fields;

inline std::size_t line_of(const toml::node& node) { return node.source().begin.line; }

// toml++ sorts keys by name, but results should come in the order that the user wrote.
inline std::vector<std::pair<std::string, const toml::node*>> in_written_order(const toml::table& table) {
    std::vector<std::pair<std::string, const toml::node*>> entries;
    for (const auto& [key, node] : table) entries.emplace_back(key.str(), &node);
    std::ranges::sort(entries, {}, [](const auto& entry) {
        return std::pair(line_of(*entry.second), entry.second->source().begin.column);
    });
    return entries;
}

inline const toml::table* table_at(Fields& fields, const std::string& key) {
    const toml::node* node = fields.find(key);
    if (node != nullptr && !node->is_table()) fields.fail(key, "must be a table");
    return node == nullptr ? nullptr : node->as_table();
}

inline std::optional<std::size_t> index_at(Fields& fields, const std::string& key) {
    const auto index = fields.get<double>(key);
    if (!index) return std::nullopt;
    if (*index < 0 || *index > 1e9 || *index != std::floor(*index)) fields.fail(key, "must be a whole number from 0");
    return static_cast<std::size_t>(*index);
}

}  // namespace clprog::sas::fitting
