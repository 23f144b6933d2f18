#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace clprog::common {

/// A value of a TOML document, or of the nested dictionaries that stand for one in Python.
struct Node {
    using Numbers = std::vector<double>;  ///< a list that holds at least one number, and nothing else
    using List = std::vector<Node>;
    using Table = std::vector<std::pair<std::string, Node>>;  ///< in the order in which it was written

    std::variant<std::monostate, bool, double, std::string, Numbers, List, Table> value{};
    std::string place{};  ///< for messages, such as `fit.toml:12` or `problem['values']`

    template <class T>
    [[nodiscard]] const T* as() const {
        return std::get_if<T>(&value);
    }

    /// Null if this is no table, or has no such key.
    [[nodiscard]] const Node* find(std::string_view key) const;

    /// Throws BadInput, whose message starts with the place.
    [[noreturn]] void fail(std::string_view what) const;
};

/// Throws BadInput, whose message starts with `origin` and the line.
[[nodiscard]] Node parse_toml(std::string_view toml, const std::string& origin);

/// The text as a TOML string, in quotes. Bytes that are not UTF-8, as a file's name may hold, are replaced.
[[nodiscard]] std::string toml_string(std::string_view text);

}  // namespace clprog::common
