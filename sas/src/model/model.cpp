#include <clprog/sas/error.hpp>
#include <clprog/sas/model.hpp>
#include <limits>

#include "limits.hpp"
#include "model/expression.hpp"

namespace clprog::sas {

Model::Model(std::string_view expression) : expression_(std::make_shared<detail::Expression>(expression)) {}

Model::Model(std::string_view expression, const std::vector<ModelText>& texts)
    : expression_(std::make_shared<detail::Expression>(expression, texts)) {}

const std::string& Model::expression() const { return expression_->text(); }

const std::vector<ParameterInfo>& Model::parameters() const { return expression_->usual_parameters(); }

const std::vector<ParameterInfo>& Model::extra_parameters() const { return expression_->extra_parameters(); }

ParameterInfo Model::parameter(std::string_view name) const {
    constexpr double infinity = std::numeric_limits<double>::infinity();
    const std::string full(name);
    const auto [index, aspect] = expression_->find(full);
    const ParameterInfo& base = expression_->parameters()[index];
    switch (aspect) {
        case detail::Aspect::Value:
            return base;
        case detail::Aspect::Width:
            if (base.kind == ParameterKind::Angle) return {full, base.units, "Jitter of " + base.name, 0, 0, infinity};
            return {full, "", "Relative width of " + base.name, 0, 0, infinity};
        case detail::Aspect::Count:
            return {full, "", "Number of points for " + base.name, 0, 0, detail::limits::dispersity_points};
        case detail::Aspect::Sigmas:
            return {full, "", "Number of widths to each side of " + base.name, 3, 0, infinity};
        default:
            throw InputError("'" + full + "' is the name of a distribution, not a number");
    }
}

std::vector<ModelInfo> Model::components() const {
    std::vector<ModelInfo> models;
    for (const auto& component : expression_->components()) models.push_back(component.model->info);
    return models;
}

}  // namespace clprog::sas
