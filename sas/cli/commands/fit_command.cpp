#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <tuple>
#include <utility>

#include "commands/cluster.hpp"
#include "commands/commands.hpp"
#include "commands/session.hpp"
#include "io/fit_report.hpp"
#include "io/measurement.hpp"
#include "io/table.hpp"
#include "io/values.hpp"
#include "plot/plot.hpp"

namespace clsas {
namespace {

std::vector<sas::FreeParameter> parse_free(const std::vector<std::string>& texts) {
    std::vector<sas::FreeParameter> free;
    for (const std::string& text : texts) {
        const auto equals = text.find('=');
        const std::string name = text.substr(0, equals);
        const auto [low, high] =
            parse_interval(equals == std::string::npos ? ":" : text.substr(equals + 1), "--free " + name);
        free.push_back({name, low, high});
    }
    return free;
}

// Throws InputError, with the nearest name, unless the model takes a value by this name.
void check_name(const sas::Model& model, std::string_view name) {
    if (name.ends_with("_pd_type")) name.remove_suffix(std::string_view("_type").size());
    std::ignore = model.parameter(name);
}

bool is_assignment(const sas::Model& model, const std::string& word) {
    std::error_code ignored;
    if (word.find('=') == std::string::npos || std::filesystem::exists(word, ignored)) return false;
    try {
        check_name(model, word.substr(0, word.find('=')));
        return true;
    } catch (const sas::InputError&) {
        return false;
    }
}

// --data takes every word up to the next option, so it also gets the values that follow the files.
FitCommand with_values_apart_from_files(FitCommand command, const sas::Model& model) {
    for (std::string& word : std::exchange(command.files, {})) {
        (is_assignment(model, word) ? command.assignments : command.files).push_back(std::move(word));
    }
    if (command.files.empty()) throw UsageError("--data names no file");
    return command;
}

// The ranks of a node take turns at the devices that are like the chosen one, unless one was named by its id.
sas::EvaluatorOptions with_device_of_rank(sas::EvaluatorOptions options, const Cluster& cluster) {
    if (cluster.size() == 1) return options;
    const auto chosen = sas::evaluation_device(options.device);
    if (options.device == chosen.id()) return options;
    auto alike = clprog::devices();
    std::erase_if(alike, [&](const clprog::Device& device) {
        return device.name() != chosen.name() || device.properties().platform != chosen.properties().platform;
    });
    options.device = alike.at(cluster.rank_on_node() % alike.size()).id();
    return options;
}

// All that is to be said about one file. It travels to the first rank, which alone prints, so lines never mix.
struct Outcome {
    std::string output{};
    std::string error{};
    std::vector<std::string> warnings{};

    [[nodiscard]] std::string pack() const {
        std::vector<std::string> fields{output, error};
        fields.insert(fields.end(), warnings.begin(), warnings.end());
        return join(fields, std::string(1, '\0'));
    }

    [[nodiscard]] static Outcome unpack(const std::string& message) {
        const auto fields = split(message, '\0');
        return {std::string(fields.at(0)), std::string(fields.at(1)), {fields.begin() + 2, fields.end()}};
    }
};

class FileFitter {
public:
    FileFitter(const FitCommand& command, const Cluster& cluster)
        : model_(command.model),
          command_(with_values_apart_from_files(command, model_)),
          values_(parse_assignments(command_.assignments)),
          free_(parse_free(command.free)),
          session_(with_device_of_rank(command.compute, cluster)),
          gives_notices_(cluster.rank() == 0) {
        // A misspelt name is said once, not for every file.
        for (const auto& parameter : free_) check_name(model_, parameter.name);
        for (const auto& value : values_) check_name(model_, value.first);
    }

    [[nodiscard]] std::size_t count() const { return command_.files.size(); }
    [[nodiscard]] std::string heading() const { return report_heading(format(), free_); }

    [[nodiscard]] Outcome operator()(std::size_t index) {
        FileFit fit{command_.files[index]};
        try {
            fill_in(fit, index);
        } catch (const std::exception& error) {
            fit.error = error.what();
        }
        Outcome outcome{report(format(), fit, free_.size())};
        const auto placed = [&](const std::string& text) {
            return text.starts_with(fit.file + ':') ? text : fit.file + ": " + text;
        };
        if (!fit.error.empty()) outcome.error = placed(fit.error);
        std::ranges::transform(fit.warnings, std::back_inserter(outcome.warnings), placed);
        return outcome;
    }

private:
    [[nodiscard]] ReportFormat format() const {
        if (command_.json) return ReportFormat::Json;
        return command_.csv || command_.files.size() > 1 ? ReportFormat::Csv : ReportFormat::Table;
    }

    // With many files, fit.svg becomes fit-001.svg, fit-002.svg, ...
    [[nodiscard]] std::string plot_name(std::size_t index) const {
        if (command_.files.size() == 1) return command_.plot;
        const auto dot = command_.plot.rfind('.');
        return fmt::format("{}-{:0{}}{}", command_.plot.substr(0, dot), index + 1,
                           std::to_string(command_.files.size()).size(), command_.plot.substr(dot));
    }

    [[nodiscard]] sas::FitOptions fit_options(std::size_t index) {
        sas::FitOptions options{session_.options(), command_.starts, command_.max_iterations};
        const auto place = fmt::format("fitting file {} of {}", index + 1, command_.files.size());
        status_ = place;
        options.progress = [this, place](std::size_t start, double chi2_reduced) {
            const auto which = command_.starts > 1 ? fmt::format(", start {} of {}", start + 1, command_.starts) : "";
            status_ = fmt::format("{}{}: reduced chi-squared {:.5g}", place, which, chi2_reduced);
            progress_.show(status_);
            return true;
        };
        options.evaluator.progress = [this](double done) {
            progress_.show(fmt::format("{} ({:.0f}%)", status_, 100 * done));
            return true;
        };
        return options;
    }

    void fill_in(FileFit& fit, std::size_t index) {
        sas::DataSet data = load_measurement(fit.file, command_.data);
        fit.warnings = data.notices;
        apply_resolution(data.points, command_.resolution);
        const auto& result = fit.result.emplace(sas::fit(model_, data, values_, free_, fit_options(index)));
        fit.warnings.insert(fit.warnings.end(), result.warnings.begin(), result.warnings.end());
        if (gives_notices_) std::ranges::for_each(result.notices, report_once);
        if (command_.plot.empty()) return;
        const auto title = fmt::format("{}: {}, reduced χ² {:.4g}", std::filesystem::path(fit.file).filename().string(),
                                       command_.model, result.chi2_reduced);
        write_plot(plot_name(index), title, result.data, result.intensity);
    }

    sas::Model model_;
    FitCommand command_;
    sas::Parameters values_;
    std::vector<sas::FreeParameter> free_;
    Session session_;
    bool gives_notices_;
    Progress progress_;
    std::string status_;
};

}  // namespace

ExitStatus run(const FitCommand& command) {
    if (!command.plot.empty()) check_plot_name(command.plot);
    if (!command.data.q_range.empty()) std::ignore = parse_interval(command.data.q_range, "--q-range");
    const Cluster cluster;
    FileFitter fit_file(command, cluster);

    const std::size_t count = fit_file.count();
    if (cluster.rank() > 0) {
        for (std::size_t i = cluster.rank(); i < count; i += cluster.size()) cluster.send_to_first(fit_file(i).pack());
        return Success;
    }
    print(fit_file.heading());
    std::size_t failures = 0;
    for (std::size_t i = 0; i < count; ++i) {
        const std::size_t owner = i % cluster.size();
        const Outcome outcome = owner == 0 ? fit_file(i) : Outcome::unpack(cluster.receive_from(owner));
        print(outcome.output);
        std::ranges::for_each(outcome.warnings, report_warning);
        if (outcome.error.empty()) continue;
        report_error(outcome.error);
        ++failures;
    }
    if (failures > 0 && count > 1) report_error(fmt::format("{} of {} files failed", failures, count));
    return failures > 0 ? Failure : Success;
}

}  // namespace clsas
