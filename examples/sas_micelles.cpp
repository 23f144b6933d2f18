// Charged micelles as a pinhole instrument sees them: a dispersed form factor, a structure factor and resolution.
#include <algorithm>
#include <clprog/sas.hpp>
#include <iostream>

namespace sas = clprog::sas;

int main() try {
    sas::Curve points;
    for (int step = 1; step <= 30; ++step) {
        points.q.push_back(0.01 * step);
        points.dq.push_back(0.05 * points.q.back());
    }
    sas::Evaluator evaluate(sas::Model("core_shell_ellipsoid@hayter_msa"), points);

    const sas::Result result = evaluate({{"radius_equat_core", 17.0},
                                         {"radius_equat_core_pd", 0.1},
                                         {"x_core", 1.5},
                                         {"thick_shell", 6.0},
                                         {"volfraction", 0.05},
                                         {"charge", 20.0},
                                         {"structure_factor_mode", 1.0}});
    for (const auto& warning : result.warnings) std::cerr << warning << '\n';
    for (std::size_t i = 0; i < points.q.size(); ++i) std::cout << points.q[i] << ',' << result.intensity[i] << '\n';

    // The micelles keep about 120 Å apart, which puts a peak near q = 2 pi / 120 Å.
    const double peak =
        points.q[static_cast<std::size_t>(std::ranges::max_element(result.intensity) - result.intensity.begin())];
    return peak > 0.035 && peak < 0.065 ? 0 : 1;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
