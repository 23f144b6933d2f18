// What each command was asked to do, and the function that does it.
#pragma once

#include <clprog/sas.hpp>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "io/console.hpp"

namespace clsas {

namespace sas = clprog::sas;

/// Which data set of a file to use, and which of its points.
struct DataOptions {
    std::optional<std::size_t> dataset{};
    std::string q_unit{};
    std::string q_range{};
    std::string columns{};
};

/// Any of these replaces the resolution that a file gives.
struct ResolutionOptions {
    bool none = false;
    std::optional<double> dq{};
    std::optional<double> dq_over_q{};
    std::optional<double> slit_length{};
    std::optional<double> slit_width{};
    std::optional<double> wavelength{};
    std::optional<double> acceptance{};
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
    DataOptions data{};
    ResolutionOptions resolution{};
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
    std::string model{};
    std::vector<std::string> assignments{};
    std::vector<std::string> files{};
    std::vector<std::string> free{};
    std::size_t starts = 1;
    std::size_t max_iterations = 200;
    bool json = false;
    bool csv = false;
    std::string plot{};
    DataOptions data{};
    ResolutionOptions resolution{};
    sas::EvaluatorOptions compute{};
};

/// A request for help or for the version, with the answer.
struct HelpCommand {
    std::string text{};
};

using Command = std::variant<HelpCommand, DevicesCommand, ModelsCommand, EvalCommand, BatchCommand, BenchCommand,
                             DataCommand, FitCommand>;

/// Throws UsageError.
[[nodiscard]] Command parse_arguments(int argc, const char* const* argv);

ExitStatus run(const DevicesCommand& command);
ExitStatus run(const ModelsCommand& command);
ExitStatus run(const EvalCommand& command);
ExitStatus run(const BatchCommand& command);
ExitStatus run(const BenchCommand& command);
ExitStatus run(const DataCommand& command);
ExitStatus run(const FitCommand& command);

}  // namespace clsas
