#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/document.hpp"
#include "common/formula.hpp"

namespace clprog::common {

using Words = std::vector<std::string>;

/// Typed access to a table, which remembers the keys asked for so that a misspelt one is not ignored. Each mistake
/// throws BadInput, whose message starts with its place. The table must outlive this.
class Fields {
public:
    explicit Fields(const Node& table);

    [[noreturn]] void fail(const std::string& key, std::string_view what) const;

    /// Null if the key is absent, as are the next two.
    const Node* find(const std::string& key);
    const Node* table(const std::string& key);
    /// `kind` says what the items must be, such as "tables".
    const Node::List* items(const std::string& key, std::string_view kind);

    /// `T` is bool, double or std::string.
    template <class T>
    std::optional<T> get(const std::string& key);

    /// `T` is double or std::string.
    template <class T>
    std::optional<std::vector<T>> list(const std::string& key);

    std::string text(const std::string& key) { return get<std::string>(key).value_or(""); }

    /// A whole number from 1 to `most`, by default 1.
    std::size_t count(const std::string& key, std::size_t most);

    /// A whole number from 0.
    std::optional<std::size_t> index(const std::string& key);

    /// `names` are in the order of the enumerators.
    template <class Enum>
    Enum choice(const std::string& key, const Words& names, Enum fallback) {
        return find(key) == nullptr ? fallback : static_cast<Enum>(position_in(key, names));
    }

    std::optional<Formula> formula(const std::string& key, std::span<const std::string> variables);

    [[nodiscard]] Formula parse(const std::string& key, const std::string& source,
                                std::span<const std::string> variables) const;

    void reject_unknown_keys() const;

private:
    std::size_t position_in(const std::string& key, const Words& names);

    const Node& table_;
    Words known_;
};

}  // namespace clprog::common
