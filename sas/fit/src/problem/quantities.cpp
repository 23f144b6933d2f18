#include "problem/quantities.hpp"

namespace clprog::sas::fitting {

std::size_t Quantities::add(Node node, double value) {
    nodes_.push_back(std::move(node));
    values_.push_back(value);
    return nodes_.size() - 1;
}

std::size_t Quantities::add_constant(double value) { return add({}, value); }

std::size_t Quantities::add_variable(std::size_t variable) {
    return add({.variables = {variable}, .steps = {nodes_.size()}}, 0);
}

std::size_t Quantities::add_formula(common::Formula formula, Indices operands) {
    Node node{std::move(formula), std::move(operands)};
    Vector constants;
    for (const std::size_t operand : node.operands) {
        merge(node.variables, nodes_[operand].variables);
        merge(node.steps, nodes_[operand].steps);
        constants.push_back(values_[operand]);
    }
    if (node.variables.empty()) return add_constant(node.formula->value(constants));
    node.steps.push_back(nodes_.size());
    return add(std::move(node), 0);
}

double Quantities::value(std::size_t quantity, std::span<const double> x) const {
    for (const std::size_t step : nodes_[quantity].steps) {
        const Node& node = nodes_[step];
        operands_.clear();
        for (const std::size_t operand : node.operands) operands_.push_back(values_[operand]);
        values_[step] = node.formula ? node.formula->value(operands_) : x[node.variables.front()];
    }
    return values_[quantity];
}

double Quantities::slope(std::size_t quantity, Vector& x, std::size_t variable, double step) const {
    if (!std::ranges::binary_search(variables(quantity), variable)) return 0;
    if (as_variable(quantity)) return 1;
    const double centre = x[variable];
    x[variable] = centre + step;
    const double above = value(quantity, x);
    x[variable] = centre - step;
    const double below = value(quantity, x);
    x[variable] = centre;
    if (std::isfinite(above - below)) return (above - below) / (2 * step);
    // The formula is undefined on one side, as a square root is at 0.
    return (std::isfinite(above) ? above - value(quantity, x) : value(quantity, x) - below) / step;
}

std::optional<std::size_t> Quantities::as_variable(std::size_t quantity) const {
    const Node& node = nodes_[quantity];
    if (node.formula || node.variables.empty()) return std::nullopt;
    return node.variables.front();
}

}  // namespace clprog::sas::fitting
