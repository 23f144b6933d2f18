// The least time that each workload could take: the special functions that its rules need, at the rate that the device
// reaches on sphere_shape alone, plus one round trip.
//
//     sas_floor WORKLOADS [DEVICE [single]]
#include <algorithm>
#include <chrono>
#include <clprog/clprog.hpp>
#include <clprog/sas.hpp>
#include <cmath>
#include <fstream>
#include <iostream>
#include <nlohmann/json.hpp>

#include "model/catalog.hpp"
#include "plan/plan.hpp"
#include "plan/size_ranges.hpp"
#include "resolution/checked_points.hpp"
#include "resolution/smearing.hpp"

namespace {

using namespace clprog;
using namespace clprog::sas;
using namespace clprog::sas::detail;
using Json = nlohmann::json;

constexpr double round_trip_ms = 0.02;
constexpr double tolerance = 1e-6;

// The lanes start from memory, so that the compiler cannot do the work of one for all.
constexpr const char* rate_kernel = R"(
kernel void rate(int count, global const float* start, global float* out) {
    real sum = 0;
    real x = *(global const real*)start + (scalar)get_global_id(0) * 1e-4;
    for (int i = 0; i < count; ++i, x += 0.01) sum += sphere_shape(x);
    out[get_global_id(0)] = largest_lane(sum);
})";

double evaluations_per_ms(const Device& device, bool single) {
    const DeviceProperties& properties = device.properties();
    const std::size_t lanes = !device.is_cpu() ? 1
                              : single         ? properties.float_vector_width
                                               : properties.double_vector_width;
    std::string source;
    for (const char* name : {"real.h", "math/coefficients.h", "math/trig.h"}) source += kernel_file(name).text;
    const std::string options = "-DSAS_LANES=" + std::to_string(lanes) +
                                (single ? " -DSAS_BITS=32 -cl-single-precision-constant" : " -DSAS_BITS=64");
    const Program program(source + rate_kernel, {.device = device, .build_options = options});
    const Kernel rate = program.declare("rate");
    const std::size_t group = device.is_cpu() ? 1 : 128;
    const std::size_t items = 256 * group * properties.compute_units;
    const int count = device.is_cpu() ? 20000 : 1000;
    DeviceArray<float> zeros(program.context(), 2 * lanes);
    DeviceArray<float> out(program.context(), items);
    double best = 0;
    for (int run = 0; run < 8; ++run) {
        const auto start = std::chrono::steady_clock::now();
        rate(Grid{items}.local(group), count, zeros, out);
        program.context().finish();
        const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
        best = std::max(best, static_cast<double>(items * lanes) * count / time.count());
    }
    return best;
}

std::vector<double> sampled_q(const Json& work, const LengthScales& detail) {
    std::vector<double> q;
    if (work.contains("detector")) {
        const double reach = work["detector"][0];
        const int side = work["detector"][1];
        const auto at = [&](int i) { return reach * (2.0 * i / (side - 1) - 1); };
        q.reserve(static_cast<std::size_t>(side) * static_cast<std::size_t>(side));
        for (int pixel = 0; pixel < side * side; ++pixel) q.push_back(std::hypot(at(pixel % side), at(pixel / side)));
        return q;
    }
    const double low = work["q_log"][0];
    const double high = work["q_log"][1];
    const int count = work["q_log"][2];
    Curve curve;
    for (int i = 0; i < count; ++i) {
        curve.q.push_back(low * std::pow(high / low, i / (count - 1.0)));
        curve.dq.push_back(work.value("dq_over_q", 0.0) * curve.q.back());
    }
    curve = std::get<Curve>(checked(curve));
    return curve.dq.empty() ? curve.q : smear_curve(curve, {detail.extent, detail.far_extent}).q;
}

double evaluations_of(const Json& work) {
    const Expression expression(work["model"].get<std::string>());
    Parameters parameters;
    for (const auto& item : work["pars"].items()) parameters[item.key()] = item.value().get<double>();
    const ParameterSet settings(expression, parameters);
    Distributions distributions(tolerance, 0);
    double total = 0;
    for (const double q : sampled_q(work, length_scales_of(expression, settings, distributions))) {
        Plan plan(expression, distributions,
                  {.pattern = work.contains("detector"), .largest_q = q, .tolerance = tolerance});
        plan.add(settings);
        for (const StagePlan& stage : plan.stages()) total += stage.demand.evaluations;
    }
    return total * work.value("sets", 1);
}

}  // namespace

int main(int argc, char** argv) try {
    if (argc < 2) throw std::runtime_error("usage: sas_floor WORKLOADS [DEVICE [single]]");
    const double rate =
        evaluations_per_ms(evaluation_device(argc > 2 ? argv[2] : ""), argc > 3 && std::string(argv[3]) == "single");
    for (const Json& work : Json::parse(std::ifstream(argv[1]))) {
        const double evaluations = evaluations_of(work);
        std::cout << Json{{"id", work["id"]},
                          {"evaluations", evaluations},
                          {"per_ms", rate},
                          {"floor_ms", evaluations / rate + round_trip_ms}}
                  << '\n';
    }
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
