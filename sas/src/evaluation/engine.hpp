#pragma once

#include <clprog/sas/evaluator.hpp>
#include <memory>
#include <vector>

#include "device/pipeline.hpp"

namespace clprog::sas::detail {

class Evaluation;

/// What an Evaluator and its batches share, and keep from one call to the next. None of it is a result.
class Engine {
public:
    /// Throws InputError, ModelError, DeviceError or BuildError.
    Engine(Model given_model, Points given_points, EvaluatorOptions given_options);
    ~Engine();

    [[nodiscard]] bool is_pattern() const { return std::holds_alternative<Pattern>(points); }
    [[nodiscard]] bool is_spin_echo() const { return std::holds_alternative<SpinEcho>(points); }
    [[nodiscard]] bool has_multiple_scattering() const {
        const auto* curve = std::get_if<Curve>(&points);
        return curve != nullptr && curve->multiple_scattering;
    }

    /// Finishes the evaluation that is in flight, if there is one.
    void collect();

    Model model;
    const Expression& expression;
    Points points;
    std::size_t point_count;
    EvaluatorOptions options;
    Context context;
    Precision precision;
    std::vector<std::string> notices;
    Pipeline pipeline;
    Samplers samplers;              // none if there are no points
    Samplers unsmeared;             // made when a form factor is first asked for
    std::vector<Planner> planners;  // one for each part of a plan
    Plan plan;
    std::unique_ptr<Evaluation> in_flight;
};

}  // namespace clprog::sas::detail
