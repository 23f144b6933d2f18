#pragma once

#include <clprog/sas/model.hpp>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/formula.hpp"

namespace clprog::sas::detail {

enum class Language { Own, Sasmodels };
enum class Quantity { Amplitude, Intensity, Averages };
enum class Symmetry { Isotropic, Axial, Triaxial, Detector };

/// A spec of a model's parameter table. Formulae number their variables by these specs.
struct ParameterSpec {
    ParameterInfo info{};
    std::size_t length = 1;
    std::optional<std::size_t> length_control{};  // the spec that says how many entries are in use
    std::optional<Formula> stretch{};
    std::size_t first_entry = 0;
};

/// One number of a model: a plain parameter, or one entry of a vector.
struct ParameterEntry {
    ParameterInfo info{};
    std::size_t spec = 0;
    std::size_t place = 0;
};

struct Factor {
    std::string function{};
    std::vector<std::string> components{};  // of q, in the order of the function's arguments
    std::vector<std::size_t> specs{};       // the sizes that it reads
};

struct SourceFile {
    std::string name{};
    std::string text{};
};

/// A model's table and source, checked. docs/writing-models.md explains the fields.
struct Definition {
    ModelInfo info{};
    Language language = Language::Own;
    std::vector<SourceFile> sources{};
    Quantity quantity = Quantity::Intensity;
    Symmetry symmetry = Symmetry::Isotropic;
    bool bounded = false;
    bool hollow = false;
    bool magnetic = false;
    double background = 0;
    double cost = 1;
    bool own_average = false;
    double own_average_cost = 1;
    std::optional<Formula> extent{}, polar_extent{}, azimuth_extent{}, azimuth_phase{}, mirrors{}, valid{};
    std::optional<std::vector<std::string>> failures{};  // present if the model has a set-up step
    std::vector<Factor> factors{};                       // at least one
    std::size_t terms = 1;
    std::vector<Formula> contrasts{};  // one for each term, or none

    std::vector<ParameterSpec> specs{};
    std::vector<ParameterEntry> entries{};
    std::vector<std::size_t> sizes{};   // entries of the dispersible sizes
    std::vector<std::size_t> slds{};    // entries of the scattering length densities
    std::vector<std::size_t> angles{};  // entries of theta, phi and psi

    [[nodiscard]] bool is_anisotropic() const { return symmetry == Symmetry::Axial || symmetry == Symmetry::Triaxial; }
    [[nodiscard]] bool has_volume() const;

    /// What the struct `Parameters` calls a spec.
    [[nodiscard]] std::string member_name(std::size_t spec) const;

    /// The only factor that reads this spec, if there is exactly one.
    [[nodiscard]] std::optional<std::size_t> owner(std::size_t spec) const;
};

/// Reads a model's TOML table; `origin` names it in messages. Throws ModelError.
[[nodiscard]] Definition parse_definition(const std::string& name, const std::string& origin, std::string_view table,
                                          const std::function<SourceFile(const std::string&)>& read_source);

}  // namespace clprog::sas::detail
