#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace clprog::sas {

namespace detail {
class Expression;
struct Engine;
}  // namespace detail

enum class ParameterKind { Other, Size, Sld, Angle, Magnetic };

/// One named value of a model. A vector is listed entry by entry: `thickness1`, `thickness2`, ...
struct ParameterInfo {
    std::string name{};
    std::string units{};
    std::string description{};
    double default_value = 0;
    double low = 0;   ///< least allowed value; may be minus infinity
    double high = 0;  ///< greatest allowed value; may be infinity
    ParameterKind kind = ParameterKind::Other;
    bool dispersible = false;            ///< takes `_pd`, `_pd_n`, `_pd_nsigma` and `_pd_type`
    std::vector<std::string> choices{};  ///< if not empty, the value is one of these or its index
    bool whole = false;                  ///< a count, which the model rounds to a whole number
};

/// What one model, built in or loaded from a file, says about itself.
struct ModelInfo {
    std::string name{};
    std::string title{};
    std::string category{};
    std::string description{};
    std::string formula{};
    std::vector<std::string> references{};
    std::vector<std::string> radius_effective_modes{};  ///< mode 1 first
    bool structure_factor = false;
    bool has_amplitude = false;  ///< supports the beta approximation
    bool single_precision_safe = true;
};

/// A model of your own that is in memory, not in files.
struct ModelText {
    std::string name{};                            ///< what expressions call it
    std::string table{};                           ///< the text of its TOML file
    std::map<std::string, std::string> sources{};  ///< by the names that the table gives; by default NAME.cl
};

/// A cheap, copyable description of a model or of an expression of models. Nothing compiles until it is evaluated.
class Model {
public:
    /// Takes a name (`cylinder`), the path of a model file (`./mine.toml`), or an expression of them with `@`, `*` and
    /// `+`. Throws ModelError.
    explicit Model(std::string_view expression);

    /// The same, where the expression may also name these models. They come before built-in ones of the same name.
    Model(std::string_view expression, const std::vector<ModelText>& texts);

    [[nodiscard]] const std::string& expression() const;

    /// Every parameter, `scale` and `background` first, under the names that this expression gives them.
    [[nodiscard]] const std::vector<ParameterInfo>& parameters() const;

    /// The parameters that switch on physics which sasmodels lacks, such as `orientation_type`. They are given like the
    /// others, and at their defaults they do nothing.
    [[nodiscard]] const std::vector<ParameterInfo>& extra_parameters() const;

    /// Describes one of either list, or the `_pd`, `_pd_n` or `_pd_nsigma` of a dispersible one.
    /// Throws InputError, suggesting the nearest name.
    [[nodiscard]] ParameterInfo parameter(std::string_view name) const;

    /// The models that the expression is made of, from left to right.
    [[nodiscard]] std::vector<ModelInfo> components() const;

private:
    friend struct detail::Engine;
    std::shared_ptr<const detail::Expression> expression_;
};

/// Names of the built-in models, in alphabetical order.
[[nodiscard]] std::vector<std::string> model_names();

}  // namespace clprog::sas
