#pragma once

#include <span>
#include <vector>

#include "plan/records.hpp"

// Planning decides how long each sum of a set must be, and writes that down for the kernels.
//
//     Planner planner(expression);
//     planner.begin(inputs);
//     planner.add(set, reach, effort);  // for each set
//     plan.take(planner);
//
// Several planners can work side by side, and one plan take all their parts.
namespace clprog::sas::detail {

/// What the host must remember of one stage of a planned set.
struct PlannedStage {
    Demand demand{};
    std::size_t standard_rings = 0;
    std::size_t table_points = 0;        // 0 if the model is evaluated at the points themselves
    std::size_t table_coefficients = 0;  // of a series
    bool keeps_amplitude = false;
};

struct PlannedSet {
    std::size_t numbers = 0, indices = 0;  // where its part of the plan starts
    StagePlace place{};                    // within that part
    double point_cost = 0;                 // evaluations at the dearest point
    double cost = 0;                       // about all its evaluations
    double mean_points = 0;
    std::vector<std::size_t> unpromised{};  // parameters whose rules rest on a guess, and need checking
    std::optional<std::size_t> longest{};   // the dispersed parameter with the most nodes
};

class Planner {
public:
    explicit Planner(const Expression& expression);

    /// Starts a new part. The inputs must outlive it.
    void begin(const PlanInputs& inputs);

    /// Throws InputError, and then adds nothing.
    const PlannedSet& add(const ParameterSet& set, const Reach& reach, Effort effort);

    /// How many numbers the part holds.
    [[nodiscard]] std::size_t size() const { return records_.numbers().size(); }

private:
    friend class Plan;

    void assign_roles(const ParameterSet& set);

    const Expression& expression_;
    const PlanInputs* inputs_ = nullptr;
    std::vector<StagePlace> places_;
    LadderCache ladders_;
    std::vector<StagePlan> scratch_;
    Records records_;
    std::vector<PlannedSet> sets_;
    std::vector<PlannedStage> stages_;
};

/// Everything that the kernels are told about some parameter sets. Each set has a slot, counted from 0.
class Plan {
public:
    void clear();

    /// Appends a planner's part, whose sets get the next slots.
    void take(Planner& planner);

    [[nodiscard]] std::size_t slot_count() const { return sets_.size(); }
    [[nodiscard]] const PlannedSet& operator[](std::size_t slot) const { return sets_[slot]; }
    [[nodiscard]] const PlannedStage& stage(std::size_t slot, std::size_t stage) const {
        return stages_[slot * stage_count_ + stage];
    }
    [[nodiscard]] const std::vector<double>& numbers() const { return numbers_; }
    [[nodiscard]] const std::vector<uint>& indices() const { return indices_; }

private:
    std::size_t stage_count_ = 0;
    std::vector<double> numbers_;
    std::vector<uint> indices_;
    std::vector<PlannedSet> sets_;
    std::vector<PlannedStage> stages_;
};

}  // namespace clprog::sas::detail
