#pragma once

#include <clprog/argument.hpp>
#include <clprog/detail/fwd.hpp>
#include <clprog/grid.hpp>
#include <clprog/program.hpp>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace clprog {

/// One way to build and launch a kernel.
struct CLPROG_API Configuration {
    std::map<std::string, std::int64_t, std::less<>> macros = {};
    std::vector<std::size_t> work_group = {};  ///< a size for each dimension; empty if work-groups are not tuned

    /// The value of a macro. Throws ArgumentError if there is none of this name.
    [[nodiscard]] std::int64_t operator[](std::string_view macro) const;
    /// `grid` with this work-group, if there is one.
    [[nodiscard]] Grid applied_to(const Grid& grid) const;

    friend bool operator==(const Configuration&, const Configuration&) = default;
};

/// "TILE=16 UNROLL=4, work-group 16 x 16".
[[nodiscard]] CLPROG_API std::string to_string(const Configuration& configuration);

/// The configurations to try: every combination of these values, up to 100,000. The first one that is allowed is the
/// default. It must give the right result, since the others are compared with it.
struct TuningSpace {
    std::map<std::string, std::vector<std::int64_t>> macros = {};
    std::vector<std::vector<std::size_t>> work_groups = {};
    /// Leaves out the combinations for which it is false.
    std::function<bool(const Configuration&)> allowed = {};
    /// Separates the stored choices for one kernel on different problems, such as "small" and "large".
    std::string label = {};
};

struct TuningOptions {
    /// How far a floating-point result may lie from the default's, as a fraction of the largest value in its array.
    /// Anything else must be equal.
    double tolerance = 1e-5;
    /// The timed runs of each configuration, of which the median counts.
    std::size_t runs = 5;
};

/// The grid and the arguments with which a configuration is tried.
struct TrialCall {
    Grid grid;  ///< the configuration's work-group is applied to it
    std::vector<Argument> arguments;
};

struct TuningReport {
    struct Trial {
        Configuration configuration;
        double seconds = 0;          ///< in the kernel, by the device's clock
        std::string rejection = {};  ///< why it cannot be chosen; empty if it can
    };

    std::vector<Trial> trials;  ///< the default first
    Trial best;
    bool stored = false;  ///< false if the cache is off or cannot be written; this Tuner knows the choice anyway
};

/// Finds the fastest configuration of a kernel, and remembers it on disk for this device, driver, source and space.
/// Nothing is measured unless `tune` is called.
class CLPROG_API Tuner {
public:
    /// Builds nothing yet. Throws ArgumentError for a space with no configuration, or too many.
    Tuner(std::string source, std::string kernel, const TuningSpace& space, ProgramOptions options = {});

    /// Tries every configuration on copies of the arrays, so that each starts from the same values and yours do not
    /// change. One that does not build, is refused, writes out of bounds or gives another result is rejected.
    /// If the default fails, its error is thrown.
    TuningReport tune(const std::function<TrialCall(const Configuration&)>& call, const TuningOptions& options = {});

    /// Whether there is a choice, from `tune` or from disk.
    [[nodiscard]] bool is_tuned() const { return is_tuned_; }
    /// The choice, or else the default.
    [[nodiscard]] const Configuration& configuration() const { return configurations_[chosen_]; }
    /// The source, built with the macros of `configuration()`.
    [[nodiscard]] Program program() const;

private:
    std::string source_;
    std::string kernel_;
    ProgramOptions options_;
    std::vector<Configuration> configurations_;
    std::string cache_key_;
    std::size_t chosen_ = 0;
    bool is_tuned_ = false;
};

}  // namespace clprog
