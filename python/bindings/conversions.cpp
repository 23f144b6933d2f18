#include "conversions.hpp"

#include <nanobind/stl/optional.h>

#include <chrono>
#include <clprog/sas/error.hpp>
#include <memory>

#include "gil.hpp"

namespace clprog::python {
namespace {

// Multiple scattering, as three keywords.
struct SlabFields {
    std::optional<double> thickness{};
    std::optional<double> wavelength{};
    std::optional<std::string> transmission{};

    static SlabFields of(const std::optional<sas::MultipleScattering>& slab) {
        if (!slab) return {};
        return {slab->sample_thickness, slab->wavelength,
                slab->transmission == sas::Transmission::Total ? "total" : "direct"};
    }

    [[nodiscard]] std::optional<sas::MultipleScattering> joined() const {
        if (!thickness && !wavelength && !transmission) return std::nullopt;
        if (!thickness || !wavelength)
            throw sas::InputError("multiple scattering needs sample_thickness and wavelength");
        const std::string word = transmission.value_or("direct");
        if (word != "direct" && word != "total") {
            throw sas::InputError("the transmission must be direct or total, not '" + word + "'");
        }
        return {{*thickness, *wavelength, word == "total" ? sas::Transmission::Total : sas::Transmission::Direct}};
    }
};

// The one list of the points' fields, under the names that a problem file gives them.
void for_each_field(sas::Curve& curve, const auto& use) {
    use("q", curve.q);
    use("dq", curve.dq);
    use("slit_length", curve.slit_length);
    use("slit_width", curve.slit_width);
    use("resolution_profile", curve.resolution_profile);
    use("length_profile", curve.length_profile);
    SlabFields slab = SlabFields::of(curve.multiple_scattering);
    use("sample_thickness", slab.thickness);
    use("wavelength", slab.wavelength);
    use("transmission", slab.transmission);
    curve.multiple_scattering = slab.joined();
}

void for_each_field(sas::Pattern& pattern, const auto& use) {
    use("qx", pattern.qx);
    use("qy", pattern.qy);
    use("dq_parallel", pattern.dq_parallel);
    use("dq_perpendicular", pattern.dq_perpendicular);
}

void for_each_field(sas::SpinEcho& echo, const auto& use) {
    use("spin_echo_length", echo.length);
    use("wavelength", echo.wavelength);
    use("acceptance", echo.acceptance);
}

void for_each_field(sas::Points& points, const auto& use) {
    std::visit([&](auto& kind) { for_each_field(kind, use); }, points);
}

template <class Field>
bool try_read(nb::handle value, Field& field) {
    return nb::try_cast(value, field);
}

bool try_read(nb::handle value, std::vector<double>& field) {
    Numbers array;
    if (!nb::ndarray_check(value) || !nb::try_cast(value, array)) return nb::try_cast(value, field);
    field.assign(array.data(), array.data() + array.size());
    return true;
}

bool try_read(nb::handle value, std::vector<sas::Profile>& field) {
    for (const nb::handle given : value) {
        sas::Profile& profile = field.emplace_back();
        if (!try_read(nb::getattr(given, "offset", nb::none()), profile.offset)) return false;
        if (!try_read(nb::getattr(given, "weight", nb::none()), profile.weight)) return false;
    }
    return true;
}

template <class Field>
void write(nb::dict& fields, const char* name, Field& field) {
    fields[name] = field;
}

void write(nb::dict& fields, const char* name, std::vector<double>& field) {
    if (!field.empty()) fields[name] = to_array(std::move(field));
}

template <class Field>
void write(nb::dict& fields, const char* name, std::optional<Field>& field) {
    if (field) fields[name] = *field;
}

void write(nb::dict& fields, const char* name, std::vector<sas::Profile>& field) {
    if (field.empty()) return;
    const nb::object make = nb::module_::import_("clprog.sas._points").attr("Profile");
    fields[name] = list_of(field, [&](sas::Profile& one) { return make(to_array(one.offset), to_array(one.weight)); });
}

// NumPy would turn it into a real number by dropping its imaginary part.
bool is_numpy_complex(nb::handle value) {
    if (nb::isinstance<nb::float_>(value) || nb::isinstance<nb::int_>(value)) return false;
    return nb::getattr(nb::getattr(value, "dtype", nb::none()), "kind", nb::none()).equal(nb::str("c"));
}

sas::Value to_value(const std::string& name, nb::handle value) {
    if (nb::isinstance<nb::str>(value)) return nb::cast<std::string>(value);
    if (double number = 0; !is_numpy_complex(value) && nb::try_cast(value, number)) return number;
    sas::WeightTable table;
    if (nb::hasattr(value, "values") && nb::hasattr(value, "weights")) {
        if (try_read(value.attr("values"), table.values) && try_read(value.attr("weights"), table.weights))
            return table;
        throw sas::InputError("the values and the weights of " + name + " must be lists of numbers");
    }
    throw sas::InputError(name + " must be a number, a word or a WeightTable, not " + nb::inst_name(value).c_str() +
                          "; many() takes arrays of values");
}

Precision to_precision(const std::string& word) {
    for (const Precision precision : {Precision::Half, Precision::Single, Precision::Double, Precision::Fast}) {
        if (to_string(precision) == word) return precision;
    }
    throw sas::InputError("the precision must be double, single, fast or half, not '" + word + "'");
}

}  // namespace

nb::object to_array(std::vector<double> numbers) {
    using Vector = std::vector<double>;
    auto kept = std::make_unique<Vector>(std::move(numbers));
    const nb::capsule owner(kept.get(), [](void* vector) noexcept { delete static_cast<Vector*>(vector); });
    Vector* const owned = kept.release();
    return nb::ndarray<nb::numpy, double>(owned->data(), {owned->size()}, owner).cast();
}

sas::Parameters to_parameters(const nb::dict& values) {
    sas::Parameters parameters;
    for (const auto [key, value] : values) {
        const std::string name = nb::str(key).c_str();
        parameters.emplace(name, to_value(name, value));
    }
    return parameters;
}

nb::dict to_dict(const sas::Parameters& parameters) {
    nb::dict values;
    for (const auto& [name, value] : parameters) {
        if (const auto* table = std::get_if<sas::WeightTable>(&value)) {
            values[name.c_str()] = nb::make_tuple(to_array(table->values), to_array(table->weights));
        } else if (const auto* word = std::get_if<std::string>(&value)) {
            values[name.c_str()] = *word;
        } else {
            values[name.c_str()] = std::get<double>(value);
        }
    }
    return values;
}

sas::Points to_points(const nb::dict& fields) {
    sas::Points points;
    if (fields.contains("qx")) points = sas::Pattern{};
    if (fields.contains("spin_echo_length")) points = sas::SpinEcho{};
    const auto unused = nb::borrow<nb::dict>(fields.attr("copy")());
    for_each_field(points, [&](const char* name, auto& field) {
        if (!unused.contains(name) || try_read(unused.attr("pop")(name), field)) return;
        throw sas::InputError(std::string(name) + " cannot be " + nb::repr(fields[name]).c_str());
    });
    if (!unused.empty()) {
        std::string known;
        for_each_field(points,
                       [&](const char* name, auto&) { known += (known.empty() ? "" : ", ") + std::string(name); });
        throw sas::InputError("these points take " + known + ", but not " + nb::str((*unused.begin()).first).c_str());
    }
    return points;
}

nb::dict to_dict(sas::DataSet data) {
    nb::dict points;
    for_each_field(data.points, [&](const char* name, auto& field) { write(points, name, field); });
    std::vector<double> masked(data.size());
    for (std::size_t point = 0; point < masked.size(); ++point) {
        masked[point] = data.has_flag(point, sas::PointFlag::Masked) ? 1 : 0;
    }
    return record("points"_a = points, "intensity"_a = to_array(std::move(data.intensity)),
                  "error"_a = data.error.empty() ? nb::none() : to_array(std::move(data.error)),
                  "masked"_a = to_array(std::move(masked)).attr("astype")("bool"), "title"_a = data.title,
                  "dropped_rows"_a = data.dropped_rows, "notices"_a = data.notices);
}

sas::EvaluatorOptions to_options(nb::handle options) {
    sas::EvaluatorOptions converted{.device = nb::str(options.attr("device")).c_str(),
                                    .tolerance = static_cast<double>(nb::float_(options.attr("tolerance"))),
                                    .cutoff = static_cast<double>(nb::float_(options.attr("cutoff")))};
    if (const nb::object precision = options.attr("precision"); !precision.is_none()) {
        converted.precision = to_precision(nb::str(precision).c_str());
    }
    converted.progress = [](double) {
        check_signals();
        return true;
    };
    converted.notify = [](const std::string& message) {
        with_gil([&] { from_errors("warn")(nb::make_tuple(message)); });
    };
    return converted;
}

void check_signals() {
    // Taking the GIL from a busy thread costs milliseconds.
    constexpr std::chrono::milliseconds interval(50);
    thread_local std::chrono::steady_clock::time_point last_check;
    if (std::chrono::steady_clock::now() - last_check < interval) return;
    with_gil([] {
        last_check = std::chrono::steady_clock::now();
        if (PyErr_CheckSignals() != 0) throw nb::python_error();
    });
}

nb::object from_errors(const char* name) { return nb::module_::import_("clprog.sas._errors").attr(name); }

}  // namespace clprog::python
