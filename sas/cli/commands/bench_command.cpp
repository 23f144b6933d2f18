#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "commands/commands.hpp"
#include "commands/session.hpp"
#include "io/json_input.hpp"
#include "io/json_output.hpp"
#include "io/line_reader.hpp"
#include "io/table.hpp"

namespace clsas {
namespace {

constexpr std::size_t max_runs = 200;

std::vector<Workload> read_workloads(const std::string& path) {
    std::string text;
    LineReader reader(path);
    while (const auto line = reader.next()) text += *line + '\n';
    try {
        return parse_workloads(text);
    } catch (const std::runtime_error& error) {
        throw std::runtime_error(fmt::format("{}: {}", path, error.what()));
    }
}

std::vector<Workload> select(std::vector<Workload> workloads, const std::vector<std::string>& ids) {
    std::vector<std::string> known;
    known.reserve(workloads.size());
    for (const auto& workload : workloads) known.push_back(workload.id);
    for (const auto& id : ids) {
        if (std::ranges::count(known, id) == 0) {
            throw UsageError(fmt::format("no workload '{}'; the file has {}", id, join(known, ", ")));
        }
    }
    if (!ids.empty()) std::erase_if(workloads, [&](const auto& one) { return std::ranges::count(ids, one.id) == 0; });
    return workloads;
}

void evaluate(sas::Evaluator& evaluator, const std::vector<sas::Parameters>& sets) {
    if (sets.size() == 1) {
        for (const auto& warning : evaluator(sets.front()).warnings) report_once(warning);
        return;
    }
    for (const auto& result : evaluator.evaluate_many(sets)) {
        if (!result.error.empty()) throw std::runtime_error(result.error);
        for (const auto& warning : result.warnings) report_once(warning);
    }
}

// Seconds taken by each run. No two runs have the same parameters, so no result can come from a cache.
std::vector<double> measure(Session& session, const Workload& workload, double budget) {
    sas::Parameters parameters = workload.what.parameters;
    parameters["background"] = 0.0;
    const auto varied = parameters.find(workload.vary);
    if (varied == parameters.end() || !std::holds_alternative<double>(varied->second)) {
        throw std::runtime_error(fmt::format(R"("vary" names '{}', which has no number in "pars")", workload.vary));
    }
    const double centre = std::get<double>(varied->second);

    auto evaluator = session.bind(sas::Model(workload.what.model), workload.what.points);
    std::vector<sas::Parameters> sets(workload.sets, parameters);
    evaluate(evaluator, sets);

    std::vector<double> times;
    for (double total = 0; times.empty() || (total < budget && times.size() < max_runs); total += times.back()) {
        const double drift = 1e-4 * static_cast<double>(times.size() + 1);
        const auto start = std::chrono::steady_clock::now();
        for (std::size_t k = 0; k < sets.size(); ++k) {
            const double spread = 0.2 * static_cast<double>(k) / static_cast<double>(sets.size());
            sets[k][workload.vary] = centre * (1 + drift + spread);
        }
        evaluate(evaluator, sets);
        times.push_back(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    }
    return times;
}

double median(std::vector<double> values) {
    std::ranges::sort(values);
    return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

}  // namespace

ExitStatus run(const BenchCommand& command) {
    const auto workloads = select(read_workloads(command.file), command.ids);
    Session session(command.compute);
    ExitStatus status = Success;
    for (const auto& workload : workloads) {
        JsonObject row;
        row.add("id", workload.id).add("precision", to_string(*session.options().precision));
        try {
            const auto times = measure(session, workload, command.seconds);
            row.add("runs", times.size()).add("median_ms", 1e3 * median(times));
        } catch (const std::exception& error) {
            row.add("error", error.what());
            status = Failure;
        }
        print(row.line());
    }
    return status;
}

}  // namespace clsas
