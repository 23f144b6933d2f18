// Data that another library has read.
#include <clprog/sas/data.hpp>

#include "measurement/measurement.hpp"
#include "text/text.hpp"
#include "text/units.hpp"

namespace clprog::sas {
namespace data {
namespace {

using enum Quantity;
using Values = std::vector<double>;

class ColumnMaker {
public:
    explicit ColumnMaker(DataArrays& arrays) : arrays_(arrays), size_(arrays.intensity.size()) {
        add(Intensity, "intensity", arrays.intensity, arrays.intensity_unit);
        add_optional(Error, "error", arrays.error);
        Values mask(arrays.masked.begin(), arrays.masked.end());
        if (!mask.empty()) add(Mask, "masked", mask);
        std::visit([&](auto& points) { add_points(points); }, arrays.points);
    }

    [[nodiscard]] Measurement measurement() && { return std::move(measurement_); }

private:
    void add(Quantity quantity, std::string_view name, Values& values, const std::string& unit = {}) {
        if (values.size() != size_) fail("{} has {} values for {} intensities", name, values.size(), size_);
        measurement_.columns[quantity] = {std::move(values), unit};
    }

    void add_optional(Quantity quantity, std::string_view name, Values& values, const std::string& unit = {}) {
        if (values.empty()) return;
        if (values.size() == 1) values = Values(size_, values[0]);
        add(quantity, name, values, unit);
    }

    void add_points(Curve& curve) {
        if (!curve.resolution_profile.empty() || !curve.length_profile.empty() || curve.multiple_scattering) {
            fail("profiles and multiple scattering are not read from arrays; set them in the data set that is made");
        }
        add(Q, "q", curve.q, arrays_.q_unit);
        add_optional(Dq, "dq", curve.dq);
        add_optional(SlitLength, "slit_length", curve.slit_length);
        add_optional(SlitWidth, "slit_width", curve.slit_width);
    }

    void add_points(Pattern& pattern) {
        add(Qx, "qx", pattern.qx, arrays_.q_unit);
        add(Qy, "qy", pattern.qy);
        add_optional(DqParallel, "dq_parallel", pattern.dq_parallel);
        add_optional(DqPerpendicular, "dq_perpendicular", pattern.dq_perpendicular);
    }

    void add_points(SpinEcho& echo) {
        for (const std::string& unit : {arrays_.length_unit, arrays_.wavelength_unit}) {
            if (!unit.empty() && !conversion(unit, angstrom)) fail("{} is not a unit of length", quote(unit));
        }
        if (echo.wavelength.empty()) fail("SESANS data need a wavelength");
        add(SpinEchoLength, "spin_echo_length", echo.length, arrays_.length_unit);
        add_optional(Wavelength, "wavelength", echo.wavelength, arrays_.wavelength_unit);
        measurement_.acceptance = echo.acceptance;
    }

    DataArrays& arrays_;
    std::size_t size_;
    Measurement measurement_;
};

}  // namespace
}  // namespace data

DataSet make_data_set(DataArrays arrays) {
    data::Measurement measurement = data::ColumnMaker(arrays).measurement();
    measurement.title = arrays.title;
    DataSet set = data::to_data_set(std::move(measurement), {});
    if (set.size() == 0) data::fail("no point has a finite intensity at a finite, non-zero q");
    if (set.unmasked().size() == 0) data::fail("the mask covers every point; it must mark the points to leave out");
    return set;
}

}  // namespace clprog::sas
