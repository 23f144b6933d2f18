#pragma once

#include <clprog/sas/parameters.hpp>
#include <optional>
#include <vector>

#include "model/expression.hpp"

namespace clprog::sas::detail {

enum class Shape { Gaussian, Boltzmann, Uniform, Rectangle, Lognormal, Schulz };

/// The dispersity asked of one parameter.
struct Spread {
    std::size_t parameter = 0;
    Shape shape = Shape::Gaussian;
    double width = 0;
    std::optional<std::size_t> count{};  // without it, the distribution is continuous
    std::optional<double> sigmas{};
    const WeightTable* table = nullptr;  // replaces all the above
};

/// One set of parameters, checked and completed with defaults. It refers to the tables of the Parameters it came from.
class ParameterSet {
public:
    /// Throws InputError.
    ParameterSet(const Expression& expression, const Parameters& given);

    [[nodiscard]] double operator[](std::size_t parameter) const { return values_[parameter]; }
    [[nodiscard]] double value_or(std::optional<std::size_t> parameter, double fallback) const {
        return parameter ? values_[*parameter] : fallback;
    }

    /// Null unless the parameter is really spread over several values.
    [[nodiscard]] const Spread* spread(std::size_t parameter) const;

private:
    Spread& edit_spread(std::size_t parameter);

    std::vector<double> values_;
    std::vector<Spread> spreads_;
};

}  // namespace clprog::sas::detail
