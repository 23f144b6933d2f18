#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace clprog::sas::detail {

/// A closed range. For a condition, {1, 1} means always, {0, 0} never and {0, 1} sometimes.
struct Interval {
    double low = 0;
    double high = 0;
};

/// An expression from a model's table. The host bounds it over ranges of its variables; the device evaluates it.
class Formula {
public:
    /// Variables are numbered by their place in `variables`. Throws ModelError.
    Formula(std::string_view text, std::span<const std::string> variables);

    /// A range that holds every value of the formula over the given ranges.
    [[nodiscard]] Interval bound(std::span<const Interval> variables) const;

    /// The formula in OpenCL C, with each variable replaced by its spelling.
    [[nodiscard]] std::string code(std::span<const std::string> spellings) const;

    [[nodiscard]] bool reads(std::size_t variable) const;
    [[nodiscard]] const std::string& text() const { return text_; }

    struct Operation;
    struct Node {
        const Operation* operation = nullptr;  // null for a number or a variable
        std::vector<Node> operands{};
        double number = 0;
        int variable = -1;
    };

private:
    std::string text_;
    Node root_;
};

}  // namespace clprog::sas::detail
