#include "plan/coupling.hpp"

#include <fmt/format.h>

#include <array>
#include <clprog/sas/error.hpp>

namespace clprog::sas::detail {

Coupling coupling_of(const Expression& expression, const Scatterer& scatterer, const ParameterSet& set, bool pattern) {
    const auto mode = static_cast<std::size_t>(set.value_or(scatterer.structure_factor_mode, 0));
    const auto asked = static_cast<Coupling>(mode);
    if (asked == Coupling::Product) return asked;

    const Component& particles = expression.components()[scatterer.particle];
    const Definition& form = *particles.model;
    const Definition& structure = *expression.components()[*scatterer.structure].model;
    const auto refuse = [&](const std::string& reason) {
        constexpr std::array names{"", "the beta approximation", "the local monodisperse approximation",
                                   "the hard-sphere mixture"};
        throw InputError(
            fmt::format("{} {} ({}structure_factor_mode={})", names[mode], reason, particles.prefix, mode));
    };
    if (pattern) refuse("is for 1D curves, not 2D patterns");
    if (asked != Coupling::LocalMonodisperse && !form.info.has_amplitude) {
        refuse(fmt::format("needs an amplitude, which {} does not give", form.info.name));
    }
    if (asked == Coupling::Mixture && form.symmetry != Symmetry::Isotropic) {
        refuse(fmt::format("needs spherical symmetry, which {} lacks", form.info.name));
    }
    if (asked == Coupling::Mixture && !structure.hard_spheres) {
        refuse(fmt::format("needs the structure factor of hard spheres, not {}", structure.info.name));
    }
    if (set.value_or(scatterer.radius_effective_mode, 0) > 0) return asked;
    return asked == Coupling::LocalMonodisperse ? Coupling::Product : Coupling::Beta;
}

}  // namespace clprog::sas::detail
