#pragma once

#include "model/parameter_set.hpp"

namespace clprog::sas::detail {

/// How a set joins P and S. Where all the particles have the same radius in S, that is one of the two simple ways.
/// Throws InputError for a mode that these models, or a pattern, cannot take.
[[nodiscard]] Coupling coupling_of(const Expression& expression, const Scatterer& scatterer, const ParameterSet& set,
                                   bool pattern);

/// Whether each point of P's dispersity grid is a species, with a radius of its own in S.
[[nodiscard]] constexpr bool has_species(Coupling coupling) {
    return coupling == Coupling::LocalMonodisperse || coupling == Coupling::Mixture;
}

}  // namespace clprog::sas::detail
