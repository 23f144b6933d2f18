#pragma once

#include <functional>
#include <span>
#include <vector>

#include "evaluation/convergence.hpp"
#include "evaluation/engine.hpp"
#include "evaluation/outcome.hpp"
#include "evaluation/progress.hpp"

namespace clprog::sas::detail {

/// What one call asks for. Everything that it refers to must last until the evaluation has finished.
struct Call {
    /// One for each set.
    std::span<Outcome> outcomes{};
    /// Gives a set's parameters, from any thread. Returns false if one is outside its limits, or throws InputError.
    std::function<bool(std::size_t, ParameterSet&)> load{};
    /// Where the values go, if they are wanted: into a matrix with a row for each set, or into each set's result.
    std::span<double> matrix{};
    std::span<Result> results{};
    /// If there are data, where each set's χ² goes.
    RealArray* data = nullptr;
    std::span<double> chi2{};
    std::function<void()> when_finished{};
    const void* owner = nullptr;  // the batch that submitted it

    bool independent = false;
    bool widths_vary = false;
    /// For means in place of results: there is no resolution, and amplitudes are kept.
    bool wants_means = false;
    std::optional<int> radius_mode{};
};

/// The one loop. It takes the sets in passes of as many as fit, and for each pass it plans, samples, runs and refines:
///
///     plan -> admit to a sampler -> run rounds -> check unpromised sums -> review the sampling -> deliver
///       ^                               ^                 |                        |
///       +-------------------------------+-----------------+------------------------+
class Evaluation {
public:
    /// Returns once the last pass's first round is queued. Throws Interrupted.
    Evaluation(Engine& engine, Call call);

    /// Waits, refines, and fills the outputs. Throws Interrupted.
    void finish();

    [[nodiscard]] const Call& call() const { return call_; }

private:
    using Sets = std::vector<uint>;  // by their numbers in the pass

    struct SetState {
        enum class Stage : std::uint8_t { New, Deferred, Refused, Planned, Unplannable };

        std::size_t number = 0;  // in the call
        Stage stage = Stage::New;
        Sampler* sampler = nullptr;
        std::unique_ptr<Convergence> convergence{};  // few sets need one
    };

    void start_pass();
    void finish_pass();

    Sets plan(const Sets& sets);
    void plan_part(Planner& planner, std::span<const uint> sets, double room);
    void admit(const Sets& sets);
    void run(const Sets& sets);

    Sets without_failures(const Sets& sets);
    Sets check_sums(const Sets& sets);
    Sets review(Sets sets);
    void act_on(Finding finding);
    void deliver(uint set);
    [[nodiscard]] Properties properties_of(uint set);

    template <class Use>
    void for_each_sampler(const Sets& sets, Use use);
    void refuse(uint set, Outcome outcome);
    [[nodiscard]] std::string remedy() const;

    Engine& engine_;
    Call call_;
    Samplers& samplers_;
    PlanInputs inputs_;
    Allowance allowance_;
    Progress progress_;
    std::vector<std::size_t> waiting_;  // sets of the call, the next one last

    // By the sets' numbers in the pass.
    std::vector<SetState> states_;
    std::vector<Request> requests_;
    std::vector<uint> slots_;
    Sets running_;
};

}  // namespace clprog::sas::detail
