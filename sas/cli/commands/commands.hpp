// What each command was asked to do, and the function that does it.
#pragma once

#include <clprog/sas.hpp>
#include <clprog/sas/selection.hpp>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "io/console.hpp"
#include "plot/axes.hpp"

namespace clsas {

namespace sas = clprog::sas;

/// How a data file is read, and which of its q are used.
struct DataOptions {
    std::string q_unit{};
    std::string q_range{};
    std::string columns{};
};

/// Which data sets of each file to use, which of their points, and with what resolution.
struct FrameOptions {
    DataOptions data{};
    std::string datasets{};
    std::vector<std::string> exclude{};
    std::vector<std::string> sectors{};
    std::vector<std::string> boxes{};
    std::vector<std::string> exclude_boxes{};
    sas::ResolutionOverride resolution{};
};

/// Problem files, or else one problem that is spelt out, and the data files to apply it to.
struct ProblemOptions {
    std::vector<std::string> problem_files{};
    std::string model{};
    std::vector<std::string> assignments{};
    std::vector<std::string> files{};
    std::vector<std::string> free{};
    std::vector<std::string> priors{};
    std::vector<std::string> derived{};
    FrameOptions frames{};
};

struct DevicesCommand {};

struct ModelsCommand {
    std::string model{};
    bool json = false;
    bool markdown = false;
};

struct EvalCommand {
    std::string model{};
    std::vector<std::string> assignments{};
    std::string q = "0.001:0.5:200";
    bool linear = false;
    std::string detector{};
    std::string spin_echo{};
    std::optional<std::string> file{};
    std::string plot{};
    std::string pdf{};
    Axes axes = Axes::Log;
    std::optional<std::size_t> dataset{};
    DataOptions data{};
    sas::ResolutionOverride resolution{};
    sas::EvaluatorOptions compute{};
};

struct BatchCommand {
    std::string file = "-";
    sas::EvaluatorOptions compute{};
};

struct BenchCommand {
    std::string file{};
    std::vector<std::string> ids{};
    double seconds = 1;
    sas::EvaluatorOptions compute{};
};

struct DataCommand {
    std::string file{};
    std::string q_unit{};
    std::string columns{};
    bool json = false;
};

struct FitCommand {
    ProblemOptions problem{};
    std::size_t starts = 1;
    std::size_t max_iterations = 200;
    bool local = false;
    bool chain = false;
    bool json = false;
    bool csv = false;
    std::string save{};
    std::string curves{};
    std::string plot{};
    std::string plot_series{};
    Axes axes = Axes::Log;
    sas::EvaluatorOptions compute{};
};

struct SampleCommand {
    ProblemOptions problem{};
    std::uint64_t seed = 0;
    std::size_t max_steps = 768;
    bool json = false;
    std::string samples{};
    std::string curves{};
    std::string corner{};
    std::string plot{};
    Axes axes = Axes::Log;
    sas::EvaluatorOptions compute{};
};

struct RankCommand {
    std::vector<std::string> words{};  ///< models and NAME=VALUE
    std::string file{};
    FrameOptions frames{};
    bool json = false;
    std::string save{};
    std::string plot{};
    Axes axes = Axes::Log;
    sas::EvaluatorOptions compute{};
};

struct PlotCommand {
    std::vector<std::string> files{};
    FrameOptions frames{};
    std::string output{};
    Axes axes = Axes::Log;
};

/// A request for help or for the version, with the answer.
struct HelpCommand {
    std::string text{};
};

using Command = std::variant<HelpCommand, DevicesCommand, ModelsCommand, EvalCommand, BatchCommand, BenchCommand,
                             DataCommand, FitCommand, SampleCommand, RankCommand, PlotCommand>;

/// Throws UsageError.
[[nodiscard]] Command parse_arguments(int argc, const char* const* argv);

ExitStatus run(const DevicesCommand& command);
ExitStatus run(const ModelsCommand& command);
ExitStatus run(const EvalCommand& command);
ExitStatus run(const BatchCommand& command);
ExitStatus run(const BenchCommand& command);
ExitStatus run(const DataCommand& command);
ExitStatus run(const FitCommand& command);
ExitStatus run(const SampleCommand& command);
ExitStatus run(const RankCommand& command);
ExitStatus run(const PlotCommand& command);

}  // namespace clsas
