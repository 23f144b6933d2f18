#pragma once

#include <clprog/sas/parameters.hpp>
#include <optional>
#include <vector>

#include "model/expression.hpp"
#include "quadrature/density.hpp"

namespace clprog::sas::detail {

/// The dispersity asked of one parameter.
struct Dispersity {
    std::size_t parameter = 0;
    DistributionShape shape = DistributionShape::Gaussian;
    double width = 0;
    std::optional<std::size_t> count{};  // without it, the distribution is continuous
    std::optional<double> sigmas{};
    const WeightTable* table = nullptr;  // replaces all the above

    [[nodiscard]] bool is_continuous() const { return !count && table == nullptr; }
};

/// One set of parameters, checked and completed with defaults. It refers to the tables of the Parameters it came from.
class ParameterSet {
public:
    /// Throws InputError.
    ParameterSet(const Expression& expression, const Parameters& given);

    /// Changes one number. Throws InputError.
    void assign(const std::string& name, Address address, const Value& value);

    /// The same for a number that may well be out of bounds. It then returns false, and spends no time on a message.
    [[nodiscard]] bool try_assign(Address address, double value);

    [[nodiscard]] double operator[](std::size_t parameter) const { return values_[parameter]; }
    [[nodiscard]] double value_or(std::optional<std::size_t> parameter, double fallback) const {
        return parameter ? values_[*parameter] : fallback;
    }

    /// Null unless the parameter is really spread over several values.
    [[nodiscard]] const Dispersity* dispersity(std::size_t parameter) const;

    /// Whether any magnetic moment is not zero.
    [[nodiscard]] bool is_magnetised() const;

private:
    Dispersity& edit_dispersity(std::size_t parameter);

    const Expression* expression_;
    std::vector<double> values_;
    std::vector<Dispersity> dispersities_;
};

}  // namespace clprog::sas::detail
