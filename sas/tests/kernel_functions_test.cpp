// The functions of sas/kernels/math/, in both precisions, as scalars and as vectors.
#include <algorithm>
#include <clprog/descriptor.hpp>
#include <clprog/program.hpp>
#include <cmath>
#include <limits>
#include <map>

#include "kernel_function_values.hpp"
#include "model/catalog.hpp"
#include "support/catch.hpp"

namespace {

using Numbers = std::vector<double>;

const std::string integrals = R"(
    real mean_of_wave(real x) {
        real sum = 0;
        for (Quadrature node = quadrature(3, 5, 2 * largest_lane(fabs(x))); next_node(&node);) {
            sum += node.weight * square(node.x - 4) * cosine((node.x - 4) * x);
        }
        return sum / 2;
    }
    real nodes_in_order(real x) {
        scalar count = 0, last = -1;
        for (Quadrature node = quadrature_of_order(-1, 2, (int)largest_lane(x)); next_node(&node); last = node.x) {
            count += node.x > last && node.x < 2 ? 1 : NAN;
        }
        return count;
    })";

template <class T, std::size_t Lanes>
struct Form {
    using Scalar = T;
    static constexpr std::size_t lanes = Lanes;
    static constexpr bool is_double = sizeof(T) == 8;
    static constexpr double tolerance = is_double ? 2e-14 : 2e-6;
};

using ScalarDouble = Form<double, 1>;
using VectorDouble = Form<double, 8>;
using ScalarSingle = Form<float, 1>;
using VectorSingle = Form<float, 16>;

// One program holds every call, since each costs a compilation.
template <class F>
class Functions {
public:
    Numbers operator()(const std::string& call, const Numbers& x) {
        const std::size_t items = (x.size() + F::lanes - 1) / F::lanes;
        std::vector<Scalar> values(items * F::lanes, static_cast<Scalar>(x.back()));
        std::ranges::transform(x, values.begin(), [](double value) { return static_cast<Scalar>(value); });
        const auto which = static_cast<int>(std::ranges::find(calls_, call) - calls_.begin());
        apply_(clprog::Grid{items}.local(1), which, values);
        return {values.begin(), values.begin() + static_cast<std::ptrdiff_t>(x.size())};
    }

    // With the same x in every lane, which takes the shortcuts that mixed lanes do not.
    double operator()(const std::string& call, double x) { return (*this)(call, Numbers{x})[0]; }

private:
    using Scalar = typename F::Scalar;

    static std::vector<std::string> all_calls() {
        std::vector<std::string> calls{"mean_of_wave(x)", "nodes_in_order(x)"};
        for (const auto& function : function_values()) calls.push_back(function.call);
        return calls;
    }

    [[nodiscard]] clprog::Program program() const {
        std::string source = "#define SAS_BITS " + std::to_string(8 * sizeof(Scalar)) + "\n#define SAS_LANES " +
                             std::to_string(F::lanes) + "\n";
        for (const char* file : {"real.h", "math/coefficients.h", "math/gauss_rules.h", "math/trig.h", "math/bessel.h",
                                 "math/special.h", "math/quadrature.h"}) {
            source += clprog::sas::detail::kernel_file(file).text;
        }
        source += integrals + R"(
            __kernel void apply(int which, __global scalar* values) {
                __global real* item = (__global real*)values + get_global_id(0);
                const real x = *item;)";
        for (std::size_t i = 0; i < calls_.size(); ++i) {
            source += "if (which == " + std::to_string(i) + ") *item = " + calls_[i] + ";\n";
        }
        return clprog::Program(source + "}", {.build_options = F::is_double ? "" : "-cl-single-precision-constant"});
    }

    std::vector<std::string> calls_ = all_calls();
    clprog::TypedKernel<clprog::ArgScalar<int>, clprog::ArgArray<Scalar>> apply_ =
        program().declare("apply", clprog::ArgScalar<int>(), clprog::ArgArray<Scalar>());
};

double envelope(double x, double decay) { return std::min(1.0, std::pow(std::abs(x), -decay)); }

template <class F>
void check_against_mpmath(Functions<F>& evaluate) {
    for (const auto& [call, decay, x, y] : function_values()) {
        const Numbers together = evaluate(call, x);
        for (std::size_t i = 0; i < x.size(); ++i) {
            CAPTURE(call, x[i]);
            const double size = decay ? envelope(x[i], *decay) : std::abs(y[i]);
            const double allowed = F::tolerance * size + std::numeric_limits<typename F::Scalar>::min();
            CHECK_THAT(together[i], WithinAbs(y[i], allowed));
            CHECK_THAT(evaluate(call, x[i]), WithinAbs(y[i], allowed));
        }
    }
}

template <class F>
void check_densely(Functions<F>& evaluate) {
    Numbers x;
    for (int i = 0; i < 4000; ++i) x.push_back(static_cast<typename F::Scalar>(0.5 * std::pow(2e6, i / 4000.0)));
    const std::map<std::string, std::pair<long double (*)(long double), double>> exact{
        {"sinc(x)", {[](long double t) { return std::sin(t) / t; }, 1}},
        {"sphere_shape(x)", {[](long double t) { return 3 * (std::sin(t) - t * std::cos(t)) / (t * t * t); }, 2}},
        {"jinc(x)", {[](long double t) { return 2 * j1l(t) / t; }, 1.5}},
    };
    for (const auto& [call, reference] : exact) {
        const Numbers y = evaluate(call, x);
        std::size_t misses = 0;
        for (std::size_t i = 0; i < x.size(); ++i) {
            if (!(std::abs(y[i] - reference.first(x[i])) < F::tolerance * envelope(x[i], reference.second))) ++misses;
        }
        CAPTURE(call);
        CHECK(misses == 0);
    }
}

template <class F>
void check_limits(Functions<F>& evaluate) {
    for (const char* call : {"cosine(x)", "sinc(x)", "sphere_shape(x)", "jinc(x)", "bessel_j0(x)", "exprel(x)",
                             "exprel2(x)", "gamma_q(4.5, x)"}) {
        CAPTURE(call);
        CHECK_THAT(evaluate(call, 0.0), WithinAbs(1, F::tolerance));
        CHECK_THAT(evaluate(call, Numbers{0, 30})[0], WithinAbs(1, F::tolerance));
    }
    for (const char* call :
         {"sine(x)", "bessel_j1(x)", "bessel_jn(-3, x)", "sine_integral(x)", "gamma_p(0.75, x)", "power(x, (real)3)"}) {
        CAPTURE(call);
        CHECK(evaluate(call, Numbers{0, 30})[0] == 0);
    }
    CHECK(std::isnan(evaluate("power(x, (real)-1.25)", -2.0)));
    for (const char* call : {"sine(x)", "cosine(x)", "sinc(x)", "sphere_shape(x)", "jinc(x)", "bessel_j0(x)",
                             "bessel_j1(x)", "bessel_jn(-3, x)"}) {
        CAPTURE(call);
        for (const double y : evaluate(call, Numbers{9.9e6, -3e7, 1e11, 9e14, -2e16, 1e25, 3e38})) {
            CHECK(std::abs(y) <= 1 + F::tolerance);
        }
        CHECK(std::isnan(evaluate(call, std::nan(""))));
    }
}

template <class F>
void check_quadrature(Functions<F>& evaluate) {
    for (int step = 0; step < 120; ++step) {
        const long double x = static_cast<typename F::Scalar>(0.05 * std::pow(1.09, step));
        const auto exact = static_cast<double>(((x * x - 2) * std::sin(x) + 2 * x * std::cos(x)) / (x * x * x));
        CAPTURE(x);
        // In single precision the rounding of each node's phase is what limits the sum.
        CHECK_THAT(evaluate("mean_of_wave(x)", static_cast<double>(x)), WithinAbs(exact, F::is_double ? 1e-10 : 1e-5));
    }
    CHECK(std::isnan(evaluate("mean_of_wave(x)", 1e12)));
    for (const double wanted : {1, 4, 5, 33, 64, 65, 129, 1000}) {
        const double count = evaluate("nodes_in_order(x)", wanted);
        CHECK(count >= wanted);
        CHECK(count <= 1.25 * wanted + 3);
    }
}

}  // namespace

TEMPLATE_TEST_CASE("Kernel functions", "", ScalarDouble, VectorDouble, ScalarSingle, VectorSingle) {
    const clprog::Device device = clprog::choose_device();
    if (TestType::is_double && !device.supports(clprog::Precision::Double)) SKIP_TEST("no double precision");
    if (TestType::lanes > 1 && !device.is_cpu()) SKIP_TEST("vectors are for CPUs");
    Functions<TestType> evaluate;
    SECTION("agree with mpmath") { check_against_mpmath(evaluate); }
    SECTION("agree with the C library between those points") { check_densely(evaluate); }
    SECTION("take their limits at 0 and stay bounded far out") { check_limits(evaluate); }
    SECTION("integrate any phase, with the nodes asked for") { check_quadrature(evaluate); }
}
