// What holds for every built-in model, on seeded random parameters. Choose one with -c NAME.
// The variable CLPROG_TEST_SEED gives other parameters.
#include <cstdlib>
#include <set>

#include "loading/load_model.hpp"
#include "quadrature/gauss.hpp"
#include "random_parameters.hpp"
#include "support.hpp"

using namespace sas_test;

namespace {

using Numbers = std::vector<double>;
using Names = std::set<std::string>;

// These define their 1D curve as something other than the average of their pattern.
const Names unlike_their_patterns{"core_shell_bicelle_elliptical", "core_shell_bicelle_elliptical_belt_rough"};

// Shapes whose intensity at q = 0 is not contrast squared times volume, and why.
const Names not_uniform_bodies{
    "multilayer_vesicle",  // its volume counts the solvent within
    "raspberry",           // normalises itself
    "spherical_sld",       // fades into the solvent
};

unsigned seed() {
    const char* text = std::getenv("CLPROG_TEST_SEED");
    return text != nullptr ? static_cast<unsigned>(std::stoul(text)) : 0;
}

// Measures against the largest neighbour, since a deep minimum has no digits to spare.
void check_curves(const Numbers& got, const Numbers& want, double tolerance) {
    REQUIRE(got.size() == want.size());
    Numbers errors;
    for (std::size_t point = 0; point < got.size(); ++point) {
        const double envelope = std::max({std::abs(want[point == 0 ? 0 : point - 1]), std::abs(want[point]),
                                          std::abs(want[std::min(point + 1, want.size() - 1)])});
        errors.push_back(std::abs(got[point] - want[point]) / (envelope + 1e-300));
    }
    const auto worst = static_cast<std::size_t>(std::ranges::max_element(errors) - errors.begin());
    CAPTURE(worst, got[worst], want[worst]);
    CHECK(errors[worst] <= tolerance);
}

class ModelUnderTest {
public:
    explicit ModelUnderTest(const std::string& name)
        : name_(name),
          model_(detail::load_model(name)),
          random_(*model_, seed()),
          curve_(evaluator(name, Curve{.q = log_spaced(1e-3, 0.3, 24)})) {}

    // An evaluator throws rather than give a value that is not finite.
    void is_finite_far_and_near() {
        Evaluator wide = evaluator(name_, Curve{.q = {1e-8, 1e-6, 1e-4, 0.01, 0.1, 0.6}});
        for (int round = 0; round < 6; ++round) CHECK_NOTHROW(wide(random_.valid_for(wide)));
    }

    void is_flat_at_small_q() {
        if (!model_->bounded && !model_->info.structure_factor) return;
        const Parameters parameters = random_.valid_for(curve_);
        INFO("flat at small q, with " << RandomParameters::describe(parameters));
        const Numbers values = curve(name_, parameters, {0, 1e-12, 1e-9, 1e-8});
        check_curves(values, Numbers(values.size(), values[0]), 1e-6);
    }

    // With one contrast throughout, the forward amplitude is that contrast times the volume of the material.
    void meets_its_forward_limit() {
        if (!model_->bounded || !model_->has_volume() || not_uniform_bodies.contains(name_)) return;
        Parameters parameters = random_.valid_for(curve_);
        for (const std::size_t slot : model_->slds) {
            const std::string& sld = model_->entries[slot].info.name;
            parameters[sld] = sld == "sld_solvent" ? 1.0 : 4.0;
        }
        INFO("forward limit, with " << RandomParameters::describe(parameters));
        const FormFactor forward = evaluator(name_, Curve{.q = {0}}).form_factor(parameters);
        const double fraction = parameters.contains("volfraction") ? std::get<double>(parameters["volfraction"]) : 1;
        const double amplitude = 3e-2 * forward.shell_volume * std::sqrt(fraction);
        CHECK_THAT(forward.mean_square[0], WithinRel(amplitude * amplitude, 1e-6));
        if (model_->info.has_amplitude) CHECK_THAT(std::abs(forward.mean_amplitude[0]), WithinRel(amplitude, 1e-6));
    }

    // With the axis along x, a circle of pixels covers the polar angle and psi the azimuth. No symmetry is assumed.
    void averages_its_pattern_to_its_curve() {
        if (!model_->is_anisotropic() || model_->angles.empty() || unlike_their_patterns.contains(name_)) return;
        Parameters parameters = random_.valid_for(curve_);
        // The peaks of a well-ordered lattice would need millions of pixels.
        if (parameters.contains("d_factor")) parameters["d_factor"] = random_.uniform(0.25, 0.35);
        INFO("average of the pattern, with " << RandomParameters::describe(parameters));
        const Numbers q{0.013, 0.041};
        const detail::Rule rings = detail::legendre_rule(model_->own_average ? 300 : 100);
        Pattern circles;
        for (const double radius : q) {
            for (const detail::QuadratureNode& ring : rings) {
                circles.qx.push_back(radius * ring.x);
                circles.qy.push_back(radius * std::sqrt(1 - ring.x * ring.x));
            }
        }
        const std::size_t turns = model_->angles.size() == 3 ? 2 * rings.size() + 1 : 1;
        std::vector<Parameters> views(turns, parameters);
        for (std::size_t turn = 0; turn < turns; ++turn) {
            views[turn]["theta"] = 90.0;
            views[turn]["phi"] = 0.0;
            if (turns > 1) views[turn]["psi"] = 360 * static_cast<double>(turn) / static_cast<double>(turns);
        }
        Numbers average(q.size());
        for (const Result& view : evaluator(name_, circles).evaluate_many(views)) {
            if (!view.error.empty()) FAIL(view.error);
            for (std::size_t pixel = 0; pixel < view.intensity.size(); ++pixel) {
                const double weight = rings[pixel % rings.size()].weight / static_cast<double>(turns);
                average[pixel / rings.size()] += weight * view.intensity[pixel];
            }
        }
        check_close(curve(name_, parameters, q), average, 2e-6);
    }

    // An `extent` or a `stretch` that is too small makes the default rules too short.
    void converges_at_the_default_tolerance() {
        Evaluator fine = evaluator(name_, Curve{.q = log_spaced(1e-3, 0.3, 24)}, {.tolerance = 1e-11});
        const Parameters plain = random_.valid_for(curve_);
        for (const auto& sizes : size_choices(plain, 2)) {
            Parameters parameters = plain;
            for (const std::string& size : sizes) {
                parameters[size + "_pd"] = random_.uniform(0.1, 0.25);
                parameters[size + "_pd_n"] = sizes.size() == 1 ? 45.0 : 11.0;
                parameters[size + "_pd_type"] = random_.uniform(0, 1) < 0.3 ? "schulz" : "gaussian";
            }
            INFO("convergence, with " << RandomParameters::describe(parameters));
            check_curves(curve_(parameters).intensity, fine(parameters).intensity, EvaluatorOptions{}.tolerance);
        }
    }

    // A table of sizes is summed with no graded rule and at every size, so it shows a wrong `along` or `scales`.
    void is_as_declared_in_its_sizes() {
        const Numbers q{0.01, 0.1};
        Evaluator few = evaluator(name_, Curve{.q = q});
        const Parameters plain = random_.valid_for(curve_);
        for (const detail::ParameterSpec& spec : model_->specs) {
            if (spec.along == detail::ParticleAxis::None && spec.scales == 0) continue;
            const std::string& name = spec.info.name;
            const double size = std::get<double>(plain.at(name));
            INFO("declarations about " << name << ", with " << RandomParameters::describe(plain));
            Parameters changed = plain;
            if (spec.scales > 0) {
                changed[name] = size / 10;
                const double gain = std::pow(100.0, spec.scales);
                check_close({gain * few.form_factor(changed).mean_square[1]}, {few.form_factor(plain).mean_square[0]});
                continue;
            }
            // Large enough for its distribution to smooth it.
            const double median = 300;
            WeightTable table;
            for (int k = -300; k <= 400; ++k) {
                table.values.push_back(median * std::exp(0.25 * k / 50));
                table.weights.push_back(std::exp(-k * k / 5000.0));
            }
            changed[name] = median;
            changed[name + "_pd"] = table;
            const Numbers listed = few(changed).intensity;
            changed[name + "_pd"] = 0.25;
            changed[name + "_pd_type"] = "lognormal";
            check_close(few(changed).intensity, listed, 2e-6);
        }
    }

    // A factor that reads a size without listing it gives another sum than the plain grid.
    void sums_its_dispersity_point_by_point() {
        Evaluator fine = evaluator(name_, Curve{.q = {0.004, 0.02, 0.07}}, {.tolerance = 1e-11});
        const Parameters plain = random_.valid_for(curve_);
        for (const auto& sizes : size_choices(plain, 4)) {
            if (!sizes.empty()) check_dispersity_sum(fine, plain, sizes);
        }
    }

private:
    // No size, each alone, and several together. The engine treats only one size of a factor as that factor's own.
    std::vector<std::vector<std::string>> size_choices(const Parameters& parameters, std::size_t most_together) {
        std::vector<std::string> sizes = random_.sizes_in_use(parameters);
        std::vector<std::vector<std::string>> choices(1);
        for (const std::string& size : sizes) choices.push_back({size});
        sizes.resize(std::min(sizes.size(), most_together));
        if (sizes.size() > 1) choices.push_back(sizes);
        return choices;
    }

    void check_dispersity_sum(Evaluator& evaluate, Parameters dispersed, const std::vector<std::string>& sizes) {
        std::vector<std::pair<Parameters, double>> grid{{dispersed, 1}};
        for (const std::string& size : sizes) {
            const double centre = std::get<double>(dispersed[size]);
            const ParameterInfo info = evaluate.model().parameter(size);
            const WeightTable table{{centre, std::min(1.3 * centre, info.high)}, {1, random_.uniform(0.2, 2)}};
            dispersed[size + "_pd"] = table;
            for (auto [point, weight] : std::vector(grid)) {
                point[size] = table.values[1];
                grid.emplace_back(point, weight * table.weights[1]);
            }
        }
        INFO("dispersity sum from " << sizes.front() << " on, with " << RandomParameters::describe(dispersed));
        Numbers mean(evaluate.size() + 1);
        double total = 0;
        for (const auto& [point, weight] : grid) {
            try {
                const Numbers single = squares_and_volume(evaluate.form_factor(point));
                for (std::size_t i = 0; i < mean.size(); ++i) mean[i] += weight * single[i];
                total += weight;
            } catch (const InputError& error) {
                if (!random_.is_declared_refusal(error.what())) throw;
            }
        }
        for (double& value : mean) value /= total;
        check_close(squares_and_volume(evaluate.form_factor(dispersed)), mean, 1e-7);
    }

    static Numbers squares_and_volume(FormFactor form) {
        form.mean_square.push_back(form.shell_volume);
        return form.mean_square;
    }

    std::string name_;
    std::shared_ptr<const detail::Definition> model_;
    RandomParameters random_;
    Evaluator curve_;
};

}  // namespace

TEST_CASE("Every model") {
    for (const std::string& name : model_names()) {
        DYNAMIC_SECTION(name) {
            ModelUnderTest model(name);
            model.is_finite_far_and_near();
            model.is_flat_at_small_q();
            model.meets_its_forward_limit();
            model.averages_its_pattern_to_its_curve();
            model.converges_at_the_default_tolerance();
            model.is_as_declared_in_its_sizes();
            model.sums_its_dispersity_point_by_point();
        }
    }
}
