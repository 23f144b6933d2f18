#include "points.hpp"

#include <nanobind/stl/optional.h>

#include <clprog/sas/error.hpp>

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

bool try_read(nb::handle value, std::vector<double>& field) { return try_read_numbers(value, field); }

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

}  // namespace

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
                  "dropped_rows"_a = data.dropped_rows, "notices"_a = to_texts(data.notices),
                  "assumed_q_unit"_a = data.assumed_q_unit);
}

}  // namespace clprog::python
