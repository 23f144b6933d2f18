#include <functional>
#include <map>

#include "host.hpp"
#include "support.hpp"

using namespace sas_test;
using clprog::Precision;
using host::pi;

namespace {

const std::vector<double> some_q{0, 1e-8, 1e-3, 0.013, 0.07, 0.21, 0.5};

std::vector<double> over(const std::vector<double>& q, const std::function<double(double)>& function) {
    std::vector<double> values;
    values.reserve(q.size());
    for (const double one : q) values.push_back(function(one));
    return values;
}

double density(const std::string& shape, double x, double centre, double sigma) {
    const double z = std::pow(centre / sigma, 2);
    if (shape == "gaussian") return std::exp(-std::pow((x - centre) / sigma, 2) / 2);
    if (shape == "boltzmann") return std::exp(-std::abs(x - centre) / sigma);
    if (shape == "rectangle") return std::abs(x - centre) <= std::sqrt(3) * sigma ? 1 : 0;
    if (shape == "lognormal") return std::exp(-z * std::pow(std::log(x / centre), 2) / 2) / x;
    if (shape == "schulz") return std::pow(x / centre, z - 1) * std::exp(-z * x / centre);
    return 1;
}

WeightTable listed(const std::string& shape, double centre, double width, int count) {
    const double reach = centre * width * (shape == "uniform" ? 1 : 3);
    WeightTable table;
    for (int i = 0; i < count; ++i) {
        const double x = centre - reach + 2 * reach * i / (count - 1);
        if (x <= 0) continue;
        table.values.push_back(x);
        table.weights.push_back(density(shape, x, centre, centre * width));
    }
    return table;
}

double mean_of(const WeightTable& table, const std::function<double(double)>& function) {
    double sum = 0;
    double total = 0;
    for (std::size_t i = 0; i < table.values.size(); ++i) {
        sum += table.weights[i] * function(table.values[i]);
        total += table.weights[i];
    }
    return sum / total;
}

std::vector<double> spheres(const WeightTable& radii) {
    return over(some_q, [&](double q) {
        return mean_of(radii, [q](double r) { return std::pow(5 * host::ball(q, r), 2); }) /
               mean_of(radii, host::ball_volume);
    });
}

const std::vector<std::string> shapes{"gaussian", "boltzmann", "uniform", "rectangle", "lognormal", "schulz"};

}  // namespace

TEST_CASE("a sphere matches its closed form, with scale and background") {
    check_close(curve("sphere", {{"radius", 37.0}, {"scale", 0.3}, {"background", 2.0}}, some_q),
                over(some_q, [](double q) { return 0.3 * host::sphere(q, 37) + 2; }), 1e-10);
}

TEST_CASE("a particle of no size gives the background") {
    check_close(curve("sphere", {{"radius", 0.0}, {"background", 2.0}}, {0, 0.1}), {2, 2}, 0);
}

TEST_CASE("each distribution gives its finite sum, cut at zero") {
    for (const auto& shape : shapes) {
        for (const double width : {0.05, 0.45}) {
            CAPTURE(shape, width);
            const Parameters set{
                {"radius", 60.0}, {"radius_pd", width}, {"radius_pd_n", 41.0}, {"radius_pd_type", shape}};
            check_close(curve("sphere", set, some_q), spheres(listed(shape, 60, width, 41)), 1e-7);
        }
    }
}

TEST_CASE("a width with no count integrates the continuous distribution") {
    const std::map<std::string, std::pair<double, double>> ranges{
        {"gaussian", {0, 300}}, {"boltzmann", {0, 1000}},
        {"uniform", {80, 120}}, {"lognormal", {1, 700}},
        {"schulz", {1, 500}},   {"rectangle", {100 - 20 * std::sqrt(3), 100 + 20 * std::sqrt(3)}}};
    for (const auto& entry : ranges) {
        const std::string& shape = entry.first;
        CAPTURE(shape);
        const auto integral = [&](const std::function<double(double)>& function) {
            return host::mean(entry.second.first, entry.second.second, 10000, [&](double r) {
                return function(r) * (shape == "rectangle" ? 1 : density(shape, r, 100, 20));
            });
        };
        check_close(curve("sphere", {{"radius", 100.0}, {"radius_pd", 0.2}, {"radius_pd_type", shape}}, some_q),
                    over(some_q, [&](double q) {
                        return integral([q](double r) { return std::pow(5 * host::ball(q, r), 2); }) /
                               integral(host::ball_volume);
                    }));
    }
}

TEST_CASE("a table of one's own is summed as it stands") {
    for (const WeightTable& table :
         {WeightTable{{20, 55, 31}, {2, 0.5, 7}}, WeightTable{{44}, {3}}, listed("schulz", 80, 0.3, 500)}) {
        check_close(curve("sphere", {{"radius_pd", table}}, some_q), spheres(table), 1e-7);
    }
}

TEST_CASE("the cutoff drops light points") {
    const Parameters set{{"radius_pd", WeightTable{{20, 30, 90}, {1, 1, 1e-4}}}};
    check_close(intensity("sphere", set, Curve{some_q}, {.cutoff = 1e-3}), spheres({{20, 30}, {1, 1}}));
}

TEST_CASE("the orientation average follows q times size") {
    for (const auto& size : {std::pair{20.0, 400.0}, {15.0, 20000.0}, {3000.0, 10.0}}) {
        const double radius = size.first;
        const double length = size.second;
        CAPTURE(radius, length);
        check_close(
            curve("cylinder", {{"radius", radius}, {"length", length}, {"theta", 10.0}, {"phi_pd", 5.0}}, some_q),
            over(some_q, [&](double q) {
                return host::mean(0, pi / 2, 60000,
                                  [&](double angle) {
                                      const double f =
                                          3 * host::rod(q * std::sin(angle), q * std::cos(angle), radius, length);
                                      return f * f * std::sin(angle);
                                  }) /
                       (2 * radius * radius * length);
            }));
    }
}

TEST_CASE("a factored sum over three sizes equals the plain grid, in each form and precision") {
    const std::vector<double> q{0.002, 0.05, 0.17};
    const auto over_grid = [](const std::function<double(double, double, double)>& function) {
        return mean_of(listed("gaussian", 20, 0.1, 7), [&](double r) {
            return mean_of(listed("gaussian", 8, 0.2, 3), [&](double t) {
                return mean_of(listed("gaussian", 90, 0.15, 9), [&](double l) { return function(r, t, l); });
            });
        });
    };
    const std::vector<double> want = over(q, [&](double one) {
        return over_grid([one](double r, double t, double l) {
                   return host::axial_mean(one, 400, [=](double qab, double qc) {
                       return std::pow(-2 * host::rod(qab, qc, r, l) + 3 * host::rod(qab, qc, r + t, l + 2 * t), 2);
                   });
               }) /
               over_grid([](double r, double t, double l) { return pi * (r + t) * (r + t) * (l + 2 * t); });
    });
    const Parameters set{{"sld_core", 2.0},  {"radius_pd", 0.1},    {"radius_pd_n", 7.0},
                         {"thickness", 8.0}, {"thickness_pd", 0.2}, {"thickness_pd_n", 3.0},
                         {"length", 90.0},   {"length_pd", 0.15},   {"length_pd_n", 9.0}};
    check_close(curve("core_shell_cylinder", set, q), want);
    check_close(intensity("core_shell_cylinder", set, Curve{q}, {.form = KernelForm::WorkGroup}), want);
    for (const Precision precision : {Precision::Single, Precision::Fast}) {
        check_close(intensity("core_shell_cylinder", set, Curve{q}, {.precision = precision}), want, 1e-4);
    }
}

TEST_CASE("ellipsoids match a direct average") {
    const std::vector<double> q{0, 0.02, 0.11};
    const auto direct = [&](double a, double b, double c) {
        return over(q, [=](double one) {
            return host::axial_mean(one, 600, [=](double qab, double qc) {
                return host::mean(0, pi / 2, 40, [=](double phi) {
                    const double x = std::hypot(qab * a * std::cos(phi), qab * b * std::sin(phi), qc * c);
                    return std::pow(3 * host::ball(x, 1), 2) * a * b * c / host::ball_volume(1);
                });
            });
        });
    };
    check_close(curve("triaxial_ellipsoid",
                      {{"radius_equat_minor", 30.0}, {"radius_equat_major", 70.0}, {"radius_polar", 110.0}}, q),
                direct(30, 70, 110));
    check_close(curve("ellipsoid", {{"radius_equatorial", 70.0}, {"radius_polar", 71.0}}, q), direct(70, 70, 71));
    const Parameters uniform{{"radius_equat_core", 20.0}, {"x_core", 3.0},   {"thick_shell", 10.0},
                             {"x_polar_shell", 2.0},      {"sld_core", 4.0}, {"sld_shell", 4.0},
                             {"sld_solvent", 1.0}};
    check_close(curve("core_shell_ellipsoid", uniform, q), direct(30, 30, 80));
}

TEST_CASE("more than five sizes may be dispersed") {
    Parameters set{{"n", 6.0}, {"radius", 20.0}, {"sld_core", 1.0}, {"sld_solvent", 6.0}};
    for (const char digit : std::string("123456")) {
        set[std::string("sld") + digit] = 1.0;
        set[std::string("thickness") + digit + "_pd"] = WeightTable{{2, 5}, {1, 1}};
    }
    check_close(curve("core_multi_shell", set, some_q),
                spheres({{32, 35, 38, 41, 44, 47, 50}, {1, 6, 15, 20, 15, 6, 1}}));
}

TEST_CASE("the form factor gives the means behind P@S") {
    const WeightTable radii = listed("gaussian", 50, 0.2, 15);
    Parameters set{{"radius_pd", radii}};
    const FormFactor form = evaluator("sphere", Curve{some_q}).form_factor(set, 1);
    check_close(form.mean_amplitude, over(some_q, [&](double q) {
                    return mean_of(radii, [q](double r) { return -5 * host::ball(q, r); });
                }));
    CHECK(form.form_volume == Approx(mean_of(radii, host::ball_volume)));
    CHECK(form.effective_radius == Approx(50));

    const auto structure = curve("hardsphere", {{"radius_effective", 50.0}, {"volfraction", 0.3}}, some_q);
    std::vector<double> plain;
    std::vector<double> beta;
    for (std::size_t i = 0; i < some_q.size(); ++i) {
        const double factor = 0.3 / form.shell_volume;
        plain.push_back(factor * form.mean_square[i] * structure[i]);
        beta.push_back(factor * (form.mean_square[i] + std::pow(form.mean_amplitude[i], 2) * (structure[i] - 1)));
    }
    set.insert({{"volfraction", 0.3}, {"radius_effective", 999.0}});
    check_close(curve("sphere@hardsphere", set, some_q), plain);
    set["structure_factor_mode"] = 1.0;
    check_close(curve("sphere@hardsphere", set, some_q), beta);
}

TEST_CASE("sums and products take sasmodels' prefixes") {
    const Parameters set{{"scale", 2.0},     {"AB_scale", 3.0},      {"C_scale", 5.0},  {"background", 7.0},
                         {"A_radius", 30.0}, {"B_cor_length", 10.0}, {"C_radius", 80.0}};
    check_close(curve("sphere + sphere*lorentz", set, some_q), over(some_q, [](double q) {
                    return 2 * (3 * host::sphere(q, 30) / (1 + 100 * q * q) + 5 * host::sphere(q, 80)) + 7;
                }));
}
