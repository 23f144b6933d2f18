#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "model/definition.hpp"
#include "model/expression_text.hpp"

namespace clprog::sas::detail {

/// Which aspect of a parameter a name such as `radius_pd_n` sets.
enum class Aspect { Value, Width, Count, Sigmas, Shape };

struct Address {
    std::size_t parameter = 0;
    Aspect aspect = Aspect::Value;
};

/// The values of `structure_factor_mode`.
enum class Coupling { Product, Beta, LocalMonodisperse, Mixture };

/// The values of `orientation_type`.
enum class OrientationType { Jitter, MaierSaupe, Onsager };

// Below, every index refers to the expression's list of parameters unless it says otherwise.

/// One model within an expression.
struct Component {
    std::shared_ptr<const Definition> model{};
    std::vector<std::size_t> entries{};        // for each of the model's entries
    std::vector<std::size_t> moments{};        // the M0 of each sld, which its two angles follow
    std::optional<std::size_t> particles{};    // for the S of P@S, the number of P among the components
    std::optional<std::size_t> orientation{};  // `orientation_type`, which `orientation_kappa` follows
    std::string prefix{};                      // of its parameters' names
};

/// One operand of a product: a model, or P@S.
struct Scatterer {
    std::size_t particle = 0;                      // number among the components
    std::optional<std::size_t> structure{};        // likewise
    std::optional<std::size_t> volume_fraction{};  // present if it multiplies the intensity
    std::optional<std::size_t> structure_factor_mode{};
    std::optional<std::size_t> radius_effective_mode{};
};

/// A product of scatterers.
struct Summand {
    std::vector<Scatterer> scatterers{};
    std::optional<std::size_t> scale{};
    std::string text{};
};

/// Gives the model that a name or a path stands for. Throws ModelError.
using ModelLoader = std::function<std::shared_ptr<const Definition>(const std::string&)>;

/// A sum of summands, with sasmodels' names for their parameters.
class Expression {
public:
    static constexpr std::size_t scale = 0;
    static constexpr std::size_t background = 1;

    /// Throws ModelError.
    Expression(std::string_view text, const ModelLoader& load);

    /// Throws InputError, suggesting the nearest name.
    [[nodiscard]] Address find(const std::string& name) const;

    [[nodiscard]] const std::string& text() const { return text_; }
    [[nodiscard]] const std::vector<ParameterInfo>& parameters() const { return parameters_; }
    [[nodiscard]] const std::vector<Component>& components() const { return components_; }
    [[nodiscard]] const std::vector<Summand>& summands() const { return summands_; }

    /// `up_frac_i`, which `up_frac_f`, `up_theta` and `up_phi` follow. Present if any component is magnetic.
    [[nodiscard]] std::optional<std::size_t> polarisation() const { return polarisation_; }

private:
    std::size_t add(ParameterInfo info);
    Scatterer add_scatterer(std::span<const ExpressionToken> names, const std::string& prefix, const ModelLoader& load);
    void add_structure_factor(Scatterer& scatterer, std::shared_ptr<const Definition> model, const std::string& prefix);
    void add_magnetism();
    void add_moments(Component& component);
    void add_extras(Scatterer& scatterer);

    std::string text_;
    std::vector<ParameterInfo> parameters_;
    std::unordered_map<std::string, Address> addresses_;
    std::vector<Component> components_;
    std::vector<Summand> summands_;
    std::optional<std::size_t> polarisation_;
};

}  // namespace clprog::sas::detail
