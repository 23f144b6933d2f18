#pragma once

#include <functional>

#include "device/dispatch.hpp"
#include "device/kernels.hpp"

namespace clprog::sas::detail {

/// Launches the kernels of one round. Each step reads and writes the named Buffers, and none reads anything back:
///
///     for each model: set-up, sums, look-up table -> combination -> multiple scattering -> resolution -> χ²
struct Steps {
    const DeviceRound& round;
    const Dispatch& dispatch;
    const Pass& pass;
    Kernels& kernels;
    Buffers& buffers;
    const std::function<void(double)>& progress;  // of this round; called only if it is long

    void run(const DirectRound& direct) const;
    void run(const PanelRound& panels) const;
    void run(const PixelRound& pixels) const;
    void run(const HankelRound& hankel) const;

private:
    void evaluate_curves(RealArray& points, RealArray& curves) const;
    void set_up(uint component) const;
    void sum_model(uint component, RealArray& points) const;
    void interpolate_tables(uint component, RealArray& points) const;
    void join_species(uint component, RealArray& points) const;
    void add_multiple_scattering(RealArray& points, RealArray& curves) const;
    void compare_with_data() const;
};

}  // namespace clprog::sas::detail
