#include "evaluation/input.hpp"

#include <algorithm>
#include <clprog/sas/error.hpp>

namespace clprog::sas::detail {

std::size_t set_count(const Input& input) {
    const auto* matrix = std::get_if<ParameterMatrix>(&input);
    return matrix != nullptr ? matrix->rows : std::get<std::span<const Parameters>>(input).size();
}

bool widths_vary(const Input& input) {
    const auto* matrix = std::get_if<ParameterMatrix>(&input);
    if (matrix == nullptr) return set_count(input) > 1;
    return std::ranges::any_of(matrix->addresses, [](Address address) { return address.aspect != Aspect::Value; });
}

bool load_set(const Input& input, const Expression& expression, std::size_t set, ParameterSet& parameters) {
    if (const auto* list = std::get_if<std::span<const Parameters>>(&input)) {
        parameters = ParameterSet(expression, (*list)[set]);
        return true;
    }
    const auto& matrix = std::get<ParameterMatrix>(input);
    parameters = *matrix.fixed;
    const double* value = matrix.values.data() + set * matrix.addresses.size();
    return std::ranges::all_of(matrix.addresses,
                               [&](Address address) { return parameters.try_assign(address, *value++); });
}

std::vector<std::string> limits_broken(const ParameterMatrix& matrix, std::size_t set) {
    std::vector<std::string> reasons;
    ParameterSet parameters = *matrix.fixed;
    const std::size_t columns = matrix.names.size();
    for (std::size_t column = 0; column < columns; ++column) {
        try {
            parameters.assign(matrix.names[column], matrix.addresses[column], matrix.values[set * columns + column]);
        } catch (const InputError& error) {
            reasons.emplace_back(error.what());
        }
    }
    return reasons;
}

}  // namespace clprog::sas::detail
