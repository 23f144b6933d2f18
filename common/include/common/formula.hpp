#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/interval.hpp"

namespace clprog::common {

/// An expression from a model's table or from a problem. It can be evaluated, bounded, or written as device code.
class Formula {
public:
    /// Variables are numbered by their place in `variables`. Throws BadInput.
    Formula(std::string_view text, std::span<const std::string> variables);

    /// The names that `text` reads, such as `radius` or `core.scale`, in order of appearance. Throws BadInput.
    [[nodiscard]] static std::vector<std::string> names(std::string_view text);

    /// A formula that is 0 where this one is, and 1 elsewhere.
    [[nodiscard]] Formula as_condition() const;

    /// Not finite where the formula is undefined.
    [[nodiscard]] double value(std::span<const double> variables) const;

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

}  // namespace clprog::common
