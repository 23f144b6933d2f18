#pragma once

#include <clprog/sas/problem.hpp>
#include <optional>
#include <string>
#include <vector>

#include "commands/commands.hpp"

namespace clsas {

/// Where one problem comes from: a problem file, or one data set of a data file.
struct Frame {
    std::string file{};
    std::optional<std::size_t> dataset{};
};

/// Reads data sets as the options select and adjust them. It keeps the last file, as a series takes many from one.
class FrameReader {
public:
    /// Throws UsageError.
    explicit FrameReader(const FrameOptions& options);

    /// The chosen data sets of each file. A file that cannot be read gets one frame, which fails when it is read.
    [[nodiscard]] std::vector<Frame> frames(const std::vector<std::string>& files);

    /// All its points. `selection` says which of them count.
    [[nodiscard]] sas::DataSet read(const Frame& frame);

    /// Only the points that count, of which there is at least one. Its notices are reported.
    [[nodiscard]] sas::DataSet read_selected(const Frame& frame);

    [[nodiscard]] const sas::Selection& selection() const { return selection_; }

    /// Whether a file may give several frames.
    [[nodiscard]] bool is_series() const { return takes_all_ || datasets_.size() > 1; }

private:
    const std::vector<sas::DataSet>& sets_of(const std::string& file);

    FrameOptions options_;
    bool takes_all_;
    std::vector<std::size_t> datasets_;
    sas::Selection selection_;
    std::optional<std::string> last_file_;
    std::vector<sas::DataSet> last_sets_;
};

/// The problems that a command line states: each problem file, or one model for each frame.
class ProblemSource {
public:
    /// A mistake in the names or values of the command line is thrown here, once, and not for every frame.
    explicit ProblemSource(ProblemOptions options);

    [[nodiscard]] const std::vector<Frame>& frames() const { return frames_; }
    [[nodiscard]] sas::Problem load(const Frame& frame);

    [[nodiscard]] bool has_problem_files() const { return !pattern_; }
    [[nodiscard]] bool is_series() const { return reader_.is_series(); }

    /// The free parameters and the derived quantities of the command line; none with problem files.
    [[nodiscard]] std::vector<std::string> reported_names() const;

    /// A frame's file, and its data set if the file gives several.
    [[nodiscard]] std::string label(const Frame& frame) const;

private:
    FrameReader reader_;
    std::optional<sas::Problem> pattern_;  // lacks only its data
    std::vector<Frame> frames_;
};

/// What the readers have to say of the points that count.
[[nodiscard]] std::vector<std::string> data_notices(const sas::Problem& problem);

/// Throws UsageError if writing `output` would destroy the data of one of the frames.
void check_spares_data(const std::string& output, const std::vector<Frame>& frames);

}  // namespace clsas
