#pragma once

#include <optional>
#include <span>
#include <vector>

#include "common/formula.hpp"
#include "problem/numbers.hpp"

namespace clprog::sas::fitting {

/// The values of a problem as functions of its variables. A quantity is a constant, a variable, or a formula of earlier
/// quantities. Each `add_` function returns the index by which the new quantity is known.
class Quantities {
public:
    std::size_t add_constant(double value);
    std::size_t add_variable(std::size_t variable);
    /// `operands` are the quantities that the formula's names stand for.
    std::size_t add_formula(common::Formula formula, Indices operands);

    /// Evaluates only the formulae that this quantity depends on.
    [[nodiscard]] double value(std::size_t quantity, std::span<const double> x) const;

    /// The derivative along a variable, by central differences. `x` is left as it was.
    [[nodiscard]] double slope(std::size_t quantity, Vector& x, std::size_t variable, double step) const;

    /// The variables that a quantity depends on, in rising order.
    [[nodiscard]] const Indices& variables(std::size_t quantity) const { return nodes_[quantity].variables; }

    /// The index of the variable, if this quantity is a plain variable.
    [[nodiscard]] std::optional<std::size_t> as_variable(std::size_t quantity) const;

private:
    struct Node {
        std::optional<common::Formula> formula{};
        Indices operands{};
        Indices variables{};
        Indices steps{};  // the quantities to evaluate, in order, with this one last; none for a constant
    };

    std::size_t add(Node node, double value);

    std::vector<Node> nodes_;
    mutable Vector values_;  // of the constants, and scratch space for the others
    mutable Vector operands_;
};

}  // namespace clprog::sas::fitting
