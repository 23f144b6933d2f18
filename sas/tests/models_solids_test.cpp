// Boxes, cylinders with walls, rims and caps, and polyhedra.

#include <array>
#include <numbers>

#include "support.hpp"

namespace sas_test {
namespace {

using std::numbers::pi;

struct Known {
    std::string model;
    Parameters parameters;
    std::vector<double> q;
    std::vector<double> intensity;
};

void check_known(const std::vector<Known>& cases) {
    for (const auto& [model, parameters, q, want] : cases) {
        CAPTURE(model);
        check_close(curve(model, parameters, q), want);
    }
}

struct DistributionShape {
    std::string model;
    Parameters parameters;
};

// The curve at unit contrast, from q = 0 to well past the first minima.
std::vector<double> unit_curve(DistributionShape shape) {
    if (shape.model != "stacked_disks") shape.parameters.try_emplace("sld", 1.0);
    shape.parameters["sld_solvent"] = 0.0;
    return curve(shape.model, shape.parameters, {0, 1e-8, 1e-5, 1e-4, 0.003, 0.04, 0.13, 0.4});
}

void check_same_solid(const DistributionShape& special, const DistributionShape& simple) {
    CAPTURE(special.model, simple.model);
    check_close(unit_curve(special), unit_curve(simple));
}

TEST_CASE("Solids with default parameters match the converged reference") {
    check_known({
        {"parallelepiped", {}, {0.0131449, 0.327482}, {487.0750393, 0.02933964098}},
        {"rectangular_prism", {}, {0.0137498, 0.359508}, {118.1311535, 0.04643280115}},
        {"hollow_rectangular_prism", {}, {0.0136092, 0.346291}, {18.91551048, 0.1661074396}},
        {"hollow_rectangular_prism_thin_walls", {}, {0.014072, 0.353944}, {19.96008469, 0.2255124801}},
        {"core_shell_parallelepiped", {}, {0.0137546, 0.336331}, {1684.106838, 0.01371053708}},
        {"hollow_cylinder", {}, {0.0140802, 0.343683}, {839.7796139, 0.01365956085}},
        {"elliptical_cylinder", {}, {0.013593, 0.347895}, {344.2890211, 0.02149018806}},
        {"core_shell_bicelle", {}, {0.0133572, 0.328462}, {213.7847915, 0.08791350575}},
        {"core_shell_bicelle_elliptical", {}, {0.0141346, 0.360143}, {295.6921984, 0.1188505254}},
        {"core_shell_bicelle_elliptical_belt_rough", {}, {0.0135673, 0.327964}, {197.978068, 0.09970280339}},
        {"barbell", {}, {0.0135479, 0.343247}, {308.9173532, 0.004982021166}},
        {"capped_cylinder", {}, {0.0140079, 0.340256}, {224.9789125, 0.007189644375}},
        {"stacked_disks", {}, {0.0133911, 0.328144}, {28.15109493, 0.6806239654}},
        {"pringle", {}, {0.0129086, 0.287149}, {273.7538404, 0.9113829351}},
        {"superball", {}, {0.0122366, 0.255091}, {94.845475, 0.04683857092}},
        {"prism", {}, {0.00101293, 0.0173228}, {2811763426, 608522.4066}},
        {"tetrahedron", {}, {0.0123185, 0.27725}, {630441.2571, 130.4928299}},
        {"truncated_tetrahedron", {}, {0.0120743, 0.270634}, {632961.4629, 143.2411153}},
        {"truncated_octahedron", {}, {0.00932425, 0.149892}, {25008646.58, 70.65711014}},
    });
}

// The values are from plain Gauss-Legendre rules, far finer than needed, on the defining integrals. The pringle's
// use a Fourier transform around each ring, and no Bessel function.
TEST_CASE("Large, eccentric and disordered solids match independent integrals") {
    check_known({
        {"core_shell_bicelle_elliptical", {{"x_core", 20.0}}, {0.06, 0.3}, {17.40118379, 0.2590350897}},
        {"core_shell_bicelle_elliptical", {{"x_core", 0.05}}, {0.06, 0.3}, {59.89284681, 0.2047040322}},
        {"barbell",
         {{"radius_bell", 600.0}, {"radius", 250.0}, {"length", 5000.0}},
         {0.01, 0.3},
         {6523.338343, 0.004924972633}},
        {"capped_cylinder",
         {{"radius_cap", 900.0}, {"radius", 700.0}, {"length", 0.0}},
         {0.01, 0.3},
         {3701.752894, 0.004781694788}},
        {"stacked_disks", {{"n_stacking", 203.0}, {"sigma_d", 0.02}}, {0.21, 0.45}, {2.35021907, 0.06301820257}},
        {"stacked_disks", {{"n_stacking", 6.0}, {"sigma_d", 1.5}}, {0.21, 0.45}, {1.009036822, 0.04906183071}},
        {"pringle", {{"radius", 200.0}, {"alpha", -0.001}, {"beta", 0.004}}, {0.05, 0.45}, {47.02757497, 0.2372302388}},
        {"superball", {{"exponent_p", 0.3}}, {0.1, 0.4}, {2.508786505, 0.06587313579}},
    });
}

TEST_CASE("Uniform solids scatter forward as their volume") {
    const double tetrahedron = 8e6 / (9 * std::sqrt(3.0));
    const std::vector<std::pair<DistributionShape, double>> volumes = {
        {{"hollow_rectangular_prism", {}}, 35 * 35 * 35 - 33 * 33 * 33},
        {{"hollow_rectangular_prism_thin_walls", {}}, 6 * 35 * 35},
        {{"hollow_cylinder", {}}, pi * (900 - 400) * 400},
        {{"pringle", {}}, pi * 3600 * 10},
        {{"prism", {{"n_sides", 3.0}}}, pi * 500 * 500 * 5000},
        {{"prism", {{"n_sides", 50.0}}}, pi * 500 * 500 * 5000},
        {{"tetrahedron", {}}, tetrahedron},
        {{"truncated_tetrahedron", {{"truncation", 1.0 / 3}}}, tetrahedron * 23 / 27},
        {{"truncated_octahedron", {{"truncation", 0.5}}}, 64e6 * 5 / 6},
    };
    for (auto [shape, volume] : volumes) {
        CAPTURE(shape.model);
        shape.parameters.insert({{"sld", 1.0}, {"sld_solvent", 0.0}});
        check_close(curve(shape.model, shape.parameters, {0, 1e-8}), {1e-4 * volume, 1e-4 * volume}, 1e-9);
    }
}

TEST_CASE("Superballs reduce to a sphere, an octahedron and a cube") {
    check_same_solid({"superball", {{"exponent_p", 1.0}}}, {"sphere", {{"radius", 25.0}}});
    check_same_solid({"superball", {{"exponent_p", 0.5}}}, {"truncated_octahedron", {{"radius_a", 25.0}}});
    check_same_solid({"superball", {{"exponent_p", 1e6}}}, {"rectangular_prism", {{"length_a", 50.0}}});
}

TEST_CASE("Polyhedra reduce to one another") {
    check_same_solid({"truncated_tetrahedron", {{"truncation", 1e-4}}}, {"tetrahedron", {}});
    check_same_solid({"truncated_tetrahedron", {{"truncation", 0.5}}},
                     {"truncated_octahedron", {{"radius_a", 100 / std::sqrt(3.0)}}});
    const DistributionShape square_rod = {"parallelepiped",
                                          {{"length_a", 40.0}, {"length_b", 40.0}, {"length_c", 200.0}}};
    check_same_solid({"prism", {{"n_sides", 4.9}, {"radius_average", 40 / std::sqrt(pi)}, {"length", 200.0}}},
                     square_rod);
    check_same_solid({"rectangular_prism", {{"length_a", 40.0}, {"c2a_ratio", 5.0}}}, square_rod);
    check_same_solid({"hollow_rectangular_prism", {{"length_a", 40.0}, {"c2a_ratio", 5.0}, {"thickness", 20.0}}},
                     square_rod);
}

TEST_CASE("Degenerate rods are cylinders and spheres") {
    const DistributionShape cylinder = {"cylinder", {{"radius", 20.0}, {"length", 400.0}}};
    check_same_solid({"hollow_cylinder", {{"radius", 0.0}, {"thickness", 20.0}}}, cylinder);
    check_same_solid({"elliptical_cylinder", {{"axis_ratio", 1.0}}}, cylinder);
    check_same_solid({"capped_cylinder", {{"radius_cap", 1e12}}}, cylinder);
    check_same_solid({"pringle", {{"radius", 20.0}, {"thickness", 400.0}, {"alpha", 0.0}, {"beta", 0.0}}}, cylinder);
    check_same_solid(
        {"stacked_disks",
         {{"radius", 20.0}, {"thick_core", 20.0}, {"n_stacking", 10.4}, {"sld_core", 1.0}, {"sld_layer", 1.0}}},
        cylinder);
    check_same_solid({"capped_cylinder", {{"length", 0.0}}}, {"sphere", {{"radius", 20.0}}});
    check_same_solid({"barbell", {{"radius_bell", 20.0}}}, {"capped_cylinder", {}});
}

TEST_CASE("A round elliptical bicelle is a bicelle") {
    const std::vector<double> q = {0, 0.02, 0.3};
    Parameters parameters = {{"radius", 45.0},  {"thick_rim", 8.0}, {"thick_face", 6.0}, {"length", 30.0},
                             {"sld_core", 1.0}, {"sld_face", 3.0},  {"sld_rim", 2.0},    {"sld_solvent", 6.0}};
    const auto round = curve("core_shell_bicelle", parameters, q);
    parameters["x_core"] = 1.0;
    check_close(curve("core_shell_bicelle_elliptical", parameters, q), round);
}

TEST_CASE("Very thin walls do not cancel") {
    constexpr double thickness = 1e-10;
    const std::vector<double> q = {0, 0.02, 0.3};
    const Parameters thin = {{"thickness", thickness}, {"scale", 1 / thickness}};
    check_close(curve("hollow_rectangular_prism", thin, q), curve("hollow_rectangular_prism_thin_walls", {}, q));

    // Across the axis, a thin tube's amplitude is its volume times J0(q radius); J0(2) is from mpmath.
    const double forward = 1e-4 * 5.3 * 5.3 * 2 * pi * 20 * 400;
    check_close(intensity("hollow_cylinder", thin, Pattern{.qx = {0, 0}, .qy = {0, 0.1}}),
                {forward, forward * std::pow(0.22389077914123567, 2)});
}

// The values are sums over eight simplices in 150-digit arithmetic, a hair off each direction.
TEST_CASE("The octahedron is right along its singular directions") {
    const Pattern axis_and_edge = {.qx = {0.01, 0.01}, .qy = {0, 0.01}};
    check_close(intensity("truncated_octahedron", {}, axis_and_edge), {23072178.53135, 879798.4516649}, 1e-9);
    check_close(intensity("truncated_octahedron", {{"truncation", 0.3}}, axis_and_edge),
                {22477649.8443, 1601206.164517}, 1e-9);

    // Normal to a face, with the phase u at each tip: F = V 3 (sin u / u + sphere_shape(u) / 3) / 4.
    constexpr double u = 4;
    const double shape = 0.75 * (std::sin(u) / u + (std::sin(u) - u * std::cos(u)) / (u * u * u));
    const Parameters face_on = {{"theta", std::asin(1 / std::sqrt(3.0)) * 180 / pi}, {"psi", 45.0}};
    check_close(intensity("truncated_octahedron", face_on, Pattern{.qx = {std::sqrt(3.0) * u / 400}, .qy = {0}}),
                {1e-4 * 116.6 * 116.6 * 64e6 * 4 / 3 * shape * shape}, 1e-9);
}

}  // namespace
}  // namespace sas_test
