#include <algorithm>
#include <clprog/sas/error.hpp>
#include <clprog/sas/evaluator.hpp>
#include <cmath>
#include <limits>

namespace clprog::sas {

class Batch::State {
public:
    Evaluator& evaluator;
    Parameters fixed;
    std::vector<std::string> names;
    BatchOptions options;
    std::vector<double> intensity{}, error{};
    std::vector<Result> results{};

    void run(std::span<const double> values, std::span<Status> status) {
        if (values.size() != status.size() * names.size()) throw InputError("the values do not match the sets");
        std::vector<Parameters> sets(status.size(), fixed);
        for (std::size_t i = 0; i < values.size(); ++i) sets[i / names.size()][names[i % names.size()]] = values[i];
        results.clear();
        if (!options.independent) results = evaluator.evaluate_many(sets);
        while (results.size() < sets.size()) results.push_back(evaluator.evaluate_many({&sets[results.size()], 1})[0]);
        std::ranges::transform(results, status.begin(), [](const Result& result) {
            if (!result.error.empty()) return Status::Refused;
            return result.warnings.empty() ? Status::Converged : Status::Warned;
        });
    }
};

Batch Evaluator::bind(const Parameters& fixed, const std::vector<std::string>& varying, BatchOptions options) {
    for (const auto& name : varying) static_cast<void>(model().parameter(name));
    return Batch(std::make_unique<Batch::State>(Batch::State{*this, fixed, varying, options}));
}

Batch::Batch(std::unique_ptr<State> state) : state_(std::move(state)) {}
Batch::Batch(Batch&&) noexcept = default;
Batch& Batch::operator=(Batch&&) noexcept = default;
Batch::~Batch() = default;

void Batch::evaluate(std::span<const double> values, std::span<double> curves, std::span<Status> status) {
    const std::size_t count = state_->evaluator.size();
    if (curves.size() != status.size() * count) throw InputError("the curves do not match the sets");
    state_->run(values, status);
    std::ranges::fill(curves, std::numeric_limits<double>::quiet_NaN());
    for (std::size_t set = 0; set < status.size(); ++set) {
        std::ranges::copy(state_->results[set].intensity, curves.subspan(set * count).begin());
    }
}

void Batch::set_data(std::span<const double> intensity, std::span<const double> error) {
    const std::size_t count = state_->evaluator.size();
    if (intensity.size() != count || error.size() != count) throw InputError("the data do not match the points");
    state_->intensity.assign(intensity.begin(), intensity.end());
    state_->error.assign(error.begin(), error.end());
}

void Batch::chi2(std::span<const double> values, std::span<double> sums, std::span<Status> status) {
    if (state_->error.size() != state_->evaluator.size()) throw InputError("χ² needs data: call set_data first");
    if (sums.size() != status.size()) throw InputError("the sums do not match the sets");
    state_->run(values, status);
    for (std::size_t set = 0; set < status.size(); ++set) {
        const std::vector<double>& curve = state_->results[set].intensity;
        sums[set] = status[set] == Status::Refused ? std::numeric_limits<double>::infinity() : 0;
        for (std::size_t i = 0; i < curve.size(); ++i) {
            sums[set] += std::pow((curve[i] - state_->intensity[i]) / state_->error[i], 2);
        }
    }
}

void Batch::submit(std::span<const double> values, std::span<double> curves, std::span<Status> status) {
    evaluate(values, curves, status);
}

void Batch::submit_chi2(std::span<const double> values, std::span<double> sums, std::span<Status> status) {
    chi2(values, sums, status);
}

void Batch::collect() {}

std::vector<std::string> Batch::messages(std::size_t set) const {
    const Result& result = state_->results.at(set);
    return result.error.empty() ? result.warnings : std::vector{result.error};
}

}  // namespace clprog::sas
