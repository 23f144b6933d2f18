#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "device/arrays.hpp"
#include "device/dispatch.hpp"
#include "device/programs.hpp"

// A round is a list of steps. Each launches one or two kernels on the named Buffers, and none waits for a result:
//
//     pixels' samples -> for each model: set-up, sums, table -> species -> combination -> multiple scattering
//         -> resolution -> χ²
//
// A step that a round does not need does nothing.
namespace clprog::sas::detail {

/// One round, as the steps see it.
struct Frame {
    const Round& round;
    const Dispatch& dispatch;
    Buffers& buffers;
    RealArray* data;                              // null unless χ² is wanted
    std::size_t point_count;                      // that were measured
    const std::function<void(double)>& progress;  // of this round; called only if it is long

    [[nodiscard]] RealArray& points() const { return round.pixels ? buffers.samples : buffers.copy_of(round.points); }
    [[nodiscard]] RealArray& curves() const {
        if (round.transforms) return buffers.rescattered;
        return round.pixels ? buffers.pixel_values : buffers.curves;
    }
};

class Step {
public:
    virtual ~Step() = default;
    virtual void run(const Frame& frame) = 0;
};

[[nodiscard]] Machine machine_of(const CompiledProgram& program);

/// The grid for a kernel that shares out `items` by sas_first_item. Each is `weight` times the lightest kind of item.
[[nodiscard]] Grid grid_for(const Machine& machine, std::size_t items, std::size_t weight = 1);

/// `models` has the program of each stage, and `finishing` is the one that follows them.
[[nodiscard]] std::vector<std::unique_ptr<Step>> make_steps(const Expression& expression,
                                                            std::span<const CompiledProgram> models,
                                                            const CompiledProgram& finishing);

}  // namespace clprog::sas::detail
