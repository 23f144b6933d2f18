// A problem with its names looked up: what each data set's model is given, as a function of one vector of variables.
#pragma once

#include <clprog/sas/problem.hpp>
#include <optional>
#include <string>
#include <vector>

#include "problem/quantities.hpp"
#include "problem/variable.hpp"

namespace clprog::sas::fitting {

struct NamedQuantity {
    std::string name{};
    std::size_t quantity = 0;
};

/// A data set's model is `scale * shape + background`, and only the shape needs the device. With multiple scattering
/// the model's scale belongs to the shape, and the one here is 1.
struct ResolvedData {
    std::string name{};
    std::string place{};  ///< starts a message about it
    Model model;
    Parameters fixed{};                   ///< of the shape
    std::vector<NamedQuantity> inputs{};  ///< the shape's parameters that vary
    std::size_t scale = 0;                ///< a quantity
    std::size_t background = 0;           ///< likewise
    Indices variables{};                  ///< all that affect it
    Indices shape_variables{};            ///< those that affect the shape
    DataSet data{};                       ///< the points that count
    bool scale_is_linear = true;
};

struct ResolvedProblem {
    Quantities quantities{};
    std::vector<Variable> variables{};
    std::vector<ResolvedData> data{};
    std::vector<NamedQuantity> derived{};
    bool weighted = true;                 ///< if not, no data set has errors
    std::vector<std::string> warnings{};  ///< about the data

    [[nodiscard]] std::size_t points() const;
    [[nodiscard]] double freedom() const;  ///< the points less the variables

    /// All the values of one data set's model, at `x`.
    [[nodiscard]] Parameters values(std::size_t data_set, const Vector& x) const;

    /// Prefixes a message with the data set's name, if there are several.
    [[nodiscard]] std::string about(std::size_t data_set, const std::string& message) const;
};

/// "FILE:LINE: ", or as much of it as is known.
[[nodiscard]] std::string place(const std::string& origin, std::size_t line);

/// The name of a data set: its own, or else `data1`, `data2`, ...
[[nodiscard]] std::string data_name(const Problem& problem, std::size_t index);

/// Looks up the names, and leaves `data` of each data set empty. Throws InputError.
[[nodiscard]] ResolvedProblem resolve_names(const Problem& problem);

/// Looks up the names, selects the points, and adapts the variables to them. Throws InputError.
[[nodiscard]] ResolvedProblem resolve(const Problem& problem);

/// The same problem with a fair share of the points of each large data set, or nothing if none is large.
[[nodiscard]] std::optional<ResolvedProblem> thinned(const ResolvedProblem& problem);

}  // namespace clprog::sas::fitting
