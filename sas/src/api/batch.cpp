#include <fmt/format.h>

#include <algorithm>
#include <clprog/sas/error.hpp>
#include <clprog/sas/evaluator.hpp>
#include <cmath>
#include <limits>

#include "evaluation/evaluation.hpp"

namespace clprog::sas {

using namespace detail;

namespace {

void check_size(std::string_view name, std::size_t size, std::size_t rows, std::size_t columns) {
    if (size == rows * columns) return;
    throw InputError(fmt::format("'{}' has {} numbers, but must have {} x {}", name, size, rows, columns));
}

}  // namespace

class Batch::State {
public:
    State(std::shared_ptr<Engine> engine, Parameters fixed, std::vector<std::string> varying, BatchOptions options)
        : engine_(std::move(engine)),
          given_(std::move(fixed)),
          names_(std::move(varying)),
          fixed_(engine_->expression, without_varying()),
          options_(options) {
        for (const std::string& name : names_) {
            static_cast<void>(engine_->model.parameter(name));  // refuses what is not a number
            if (std::ranges::count(names_, name) > 1) throw InputError(fmt::format("'{}' is to vary twice", name));
            addresses_.push_back(engine_->expression.find(name));
        }
    }

    State(const State&) = delete;
    State& operator=(const State&) = delete;

    ~State() {
        if (is_in_flight()) engine_->in_flight.reset();
    }

    void set_data(std::span<const double> intensity, std::span<const double> error) {
        engine_->collect();
        const std::size_t count = engine_->point_count;
        check_size("intensity", intensity.size(), 1, count);
        check_size("error", error.size(), 1, count);
        std::vector<double> data(2 * count);
        for (std::size_t point = 0; point < count; ++point) {
            if (error[point] == std::numeric_limits<double>::infinity()) continue;
            if (!std::isfinite(intensity[point]) || !(error[point] > 0)) {
                throw InputError(
                    fmt::format("point {} is {} with the error {}, but χ² needs a finite value and an error above 0",
                                point, intensity[point], error[point]));
            }
            data[point] = intensity[point];
            data[count + point] = 1 / error[point];
        }
        if (!data_) data_.emplace(engine_->pipeline.make_array());
        data_->upload(data);
    }

    void submit(std::span<const double> values, std::span<double> curves, std::span<Status> status) {
        const std::size_t count = engine_->point_count;
        check_size("curves", curves.size(), status.size(), count);
        start(values, status, {.matrix = curves}, [=](std::size_t set) {
            std::ranges::fill(curves.subspan(set * count, count), std::numeric_limits<double>::quiet_NaN());
        });
    }

    void submit_chi2(std::span<const double> values, std::span<double> sums, std::span<Status> status) {
        if (!data_) throw InputError("χ² needs data: call set_data first");
        check_size("sums", sums.size(), status.size(), 1);
        std::ranges::fill(sums, 0);
        start(values, status, {.data = &*data_, .chi2 = sums},
              [=](std::size_t set) { sums[set] = std::numeric_limits<double>::infinity(); });
    }

    void collect() {
        if (is_in_flight()) engine_->collect();
    }

    [[nodiscard]] std::vector<std::string> messages(std::size_t set) {
        collect();
        if (set >= outcomes_.size())
            throw InputError(fmt::format("the last call had {} sets, so no set {}", outcomes_.size(), set));
        const Outcome& outcome = outcomes_[set];
        if (outcome.fault == Outcome::Fault::None) return outcome.messages;
        if (outcome.fault != Outcome::Fault::OutsideLimits) return {refusal_of(*engine_, outcome)};
        std::vector<std::string> reasons;
        ParameterSet parameters = fixed_;
        for (std::size_t column = 0; column < names_.size(); ++column) {
            try {
                parameters.assign(names_[column], addresses_[column], values_[set * names_.size() + column]);
            } catch (const InputError& error) {
                reasons.emplace_back(error.what());
            }
        }
        return reasons;
    }

private:
    const Parameters& without_varying() {
        for (const std::string& name : names_) given_.erase(name);
        return given_;
    }

    [[nodiscard]] bool is_in_flight() const { return engine_->in_flight && engine_->in_flight->call().owner == this; }

    template <class MarkRefused>
    void start(std::span<const double> values, std::span<Status> status, Call call, MarkRefused mark_refused) {
        check_size("values", values.size(), status.size(), names_.size());
        engine_->collect();
        values_.assign(values.begin(), values.end());
        outcomes_.assign(status.size(), {});
        call.owner = this;
        call.outcomes = outcomes_;
        call.independent = options_.independent;
        call.widths_vary =
            std::ranges::any_of(addresses_, [](Address address) { return address.aspect != Aspect::Value; });
        call.load = [this](std::size_t set, ParameterSet& parameters) {
            parameters = fixed_;
            const double* value = values_.data() + set * addresses_.size();
            return std::ranges::all_of(addresses_,
                                       [&](Address address) { return parameters.try_assign(address, *value++); });
        };
        call.when_finished = [this, status, mark_refused] {
            for (std::size_t set = 0; set < status.size(); ++set) {
                status[set] = outcomes_[set].status();
                if (status[set] == Status::Refused) mark_refused(set);
            }
        };
        engine_->in_flight = std::make_unique<Evaluation>(*engine_, std::move(call));
    }

    std::shared_ptr<Engine> engine_;
    Parameters given_;  // holds the tables to which `fixed_` refers
    std::vector<std::string> names_;
    ParameterSet fixed_;
    BatchOptions options_;
    std::vector<Address> addresses_;
    std::optional<RealArray> data_;
    std::vector<double> values_;  // of the last call
    std::vector<Outcome> outcomes_;
};

Batch Evaluator::bind(const Parameters& fixed, const std::vector<std::string>& varying, BatchOptions options) {
    return Batch(std::make_unique<Batch::State>(engine_, fixed, varying, options));
}

Batch::Batch(std::unique_ptr<State> state) : state_(std::move(state)) {}
Batch::Batch(Batch&&) noexcept = default;
Batch& Batch::operator=(Batch&&) noexcept = default;
Batch::~Batch() = default;

void Batch::evaluate(std::span<const double> values, std::span<double> curves, std::span<Status> status) {
    submit(values, curves, status);
    collect();
}

void Batch::set_data(std::span<const double> intensity, std::span<const double> error) {
    state_->set_data(intensity, error);
}

void Batch::chi2(std::span<const double> values, std::span<double> sums, std::span<Status> status) {
    submit_chi2(values, sums, status);
    collect();
}

void Batch::submit(std::span<const double> values, std::span<double> curves, std::span<Status> status) {
    state_->submit(values, curves, status);
}

void Batch::submit_chi2(std::span<const double> values, std::span<double> sums, std::span<Status> status) {
    state_->submit_chi2(values, sums, status);
}

void Batch::collect() { state_->collect(); }

std::vector<std::string> Batch::messages(std::size_t set) const { return state_->messages(set); }

}  // namespace clprog::sas
