#pragma once

#include <clprog/sas/fit.hpp>
#include <clprog/sas/selection.hpp>
#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace clprog::sas {

enum class PriorKind { Uniform, Log, Normal };

/// What is known of a free parameter before the data, within its range.
struct Prior {
    PriorKind kind = PriorKind::Uniform;
    double mean = 0;  ///< of a normal prior
    double sd = 1;
};

/// A value to be found. Without a start it is searched for. An infinite end stands for the model's own limit.
struct Free {
    std::optional<double> start{};
    Range range{};
    Prior prior{};
};

/// A value that follows from others, such as `ratio * radius` or `core.scale`.
struct Tie {
    std::string formula{};
};

/// Says whether a name is fixed, free or tied. A name that no model has is a variable for formulae.
struct Setting {
    std::string name{};
    std::variant<Value, Free, Tie> value{};
    std::size_t line = 0;  ///< in the problem's text, for messages; 0 if there is none
};

/// A formula whose value is reported, with its uncertainty.
struct Derived {
    std::string name{};
    std::string formula{};
    std::size_t line = 0;
};

/// One data set of a problem, with its model.
struct ProblemData {
    std::string name{};  ///< its own free parameters are called `NAME.parameter`
    Model model;
    DataSet data{};
    std::vector<Setting> values{};  ///< these override the problem's
    Selection selection{};
    std::string source{};  ///< where the data came from, as a record
    std::size_t line = 0;
};

/// A whole analysis. docs/problem-files.md gives the rules for its names.
struct Problem {
    std::vector<ProblemData> data{};
    std::vector<Setting> values{};  ///< for each data set whose model has the name; a free one is shared
    std::vector<Derived> derived{};
    std::string origin{};  ///< the name of its file, which starts each message about it
};

/// Reads a problem file and the data files that it names. Throws InputError, naming the line of the mistake.
[[nodiscard]] Problem read_problem(const std::filesystem::path& file);

/// The same for the text of a problem file, whose paths are relative to `folder`.
[[nodiscard]] Problem parse_problem(std::string_view text, const std::filesystem::path& folder = {});

/// Throws InputError for a mistake in the problem's names, values or formulae. It does not look at the data.
void check_names(const Problem& problem);

/// The best model of one data set.
struct FittedCurve {
    std::string name{};
    DataSet data{};                   ///< the points that were fitted
    Parameters values{};              ///< the fixed, fitted and tied values, ready to evaluate
    std::vector<double> intensity{};  ///< the model at those points
    double chi2 = 0;
    Properties properties{};
};

struct ProblemFit {
    std::vector<FittedParameter> parameters{};       ///< the shared ones, and then those of each data set
    std::vector<FittedParameter> derived{};          ///< their errors are propagated linearly
    std::vector<std::vector<double>> correlation{};  ///< of `parameters`; 0 beside an error that is not finite
    double chi2_reduced = 0;
    std::size_t points = 0;
    bool converged = false;
    std::size_t evaluations = 0;          ///< curves computed
    std::vector<FitMinimum> minima{};     ///< best first
    std::vector<FittedCurve> curves{};    ///< one for each data set
    std::vector<std::string> warnings{};  ///< reasons to doubt the result
    std::vector<std::string> notices{};   ///< what else the user should know
};

/// Least squares over all the data sets at once. Throws InputError for a problem that makes no sense or cannot be
/// evaluated anywhere, Interrupted if `progress` asks, and whatever an Evaluator throws.
[[nodiscard]] ProblemFit fit(const Problem& problem, const FitOptions& options = {});

/// The problem with each free parameter starting at its value in `earlier`. This chains the frames of a series.
[[nodiscard]] Problem starting_from(Problem problem, const ProblemFit& earlier);

/// The text of a problem file that holds the problem, its data and the fit, and that starts at the fitted values.
/// A model of your own is only named in it, by the path of its file.
[[nodiscard]] std::string problem_text(const Problem& problem, const ProblemFit& result);

}  // namespace clprog::sas
