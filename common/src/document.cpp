#include "common/document.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <functional>
#include <iterator>
#include <sstream>

#include "common/encoding.hpp"
#include "common/error.hpp"

namespace clprog::common {
namespace {

constexpr std::size_t most_key_parts = 8;

// The place of the last character of the string that starts at `at`.
std::size_t end_of_string(std::string_view toml, std::size_t at) {
    const char quote = toml[at];
    const std::string marks(toml.substr(at).starts_with(std::string(3, quote)) ? 3 : 1, quote);
    for (at += marks.size(); at < toml.size() && !toml.substr(at).starts_with(marks); ++at) {
        if (quote == '"' && toml[at] == '\\') ++at;
    }
    // Quotes just before the closing three belong to the string.
    return marks.size() == 1 ? at : std::min(toml.find_first_not_of(quote, at), toml.size()) - 1;
}

// toml++ nests a table for each dotted part of a key, and would run out of stack.
void check_key_depth(std::string_view toml, const std::string& origin) {
    std::size_t parts = 1;
    for (std::size_t at = 0; at < toml.size(); ++at) {
        const char c = toml[at];
        if (c == '"' || c == '\'') at = end_of_string(toml, at);
        if (c == '#') at = std::min(toml.find('\n', at), toml.size()) - 1;
        if (c == '=' || c == ',' || c == '\n') parts = 1;
        if (c == '.' && ++parts > most_key_parts) {
            throw BadInput(fmt::format("{}:{}: a key may have at most {} dotted parts", origin,
                                       1 + std::ranges::count(toml.substr(0, at), '\n'), most_key_parts));
        }
    }
}

double number_in(const toml::node& node) {
    return node.is_integer() ? static_cast<double>(node.as_integer()->get()) : node.as_floating_point()->get();
}

Node to_node(const toml::node& parsed, const std::string& origin) {
    Node node{.place = fmt::format("{}:{}", origin, parsed.source().begin.line)};
    if (parsed.is_number()) node.value = number_in(parsed);
    if (parsed.is_boolean()) node.value = parsed.as_boolean()->get();
    if (parsed.is_string()) node.value = parsed.as_string()->get();
    if (const toml::array* array = parsed.as_array()) {
        if (!array->empty() && std::all_of(array->begin(), array->end(), std::mem_fn(&toml::node::is_number))) {
            std::transform(array->begin(), array->end(), std::back_inserter(node.value.emplace<Node::Numbers>()),
                           number_in);
        } else {
            auto& list = node.value.emplace<Node::List>();
            for (const toml::node& item : *array) list.push_back(to_node(item, origin));
        }
    }
    if (const toml::table* table = parsed.as_table()) {
        // toml++ sorts the keys by name.
        std::vector<std::pair<std::string_view, const toml::node*>> entries;
        for (const auto& [key, value] : *table) entries.emplace_back(key.str(), &value);
        std::ranges::sort(entries, {}, [](const auto& entry) {
            return std::pair(entry.second->source().begin.line, entry.second->source().begin.column);
        });
        auto& written = node.value.emplace<Node::Table>();
        for (const auto& [key, value] : entries) written.emplace_back(key, to_node(*value, origin));
    }
    return node;
}

}  // namespace

const Node* Node::find(std::string_view key) const {
    const auto* table = as<Table>();
    if (table == nullptr) return nullptr;
    const auto found = std::ranges::find(*table, key, &Table::value_type::first);
    return found == table->end() ? nullptr : &found->second;
}

void Node::fail(std::string_view what) const { throw BadInput(fmt::format("{}: {}", place, what)); }

Node parse_toml(std::string_view toml, const std::string& origin) {
    check_key_depth(toml, origin);
    try {
        return to_node(toml::parse(toml), origin);
    } catch (const toml::parse_error& error) {
        throw BadInput(fmt::format("{}:{}: {}", origin, error.source().begin.line, error.description()));
    }
}

std::string toml_string(std::string_view text) {
    const toml::value value(to_utf8(text));
    std::ostringstream stream;
    stream << toml::toml_formatter(value, toml::format_flags::allow_unicode_strings);
    return stream.str();
}

}  // namespace clprog::common
