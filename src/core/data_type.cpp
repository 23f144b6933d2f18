#include <algorithm>
#include <clprog/data_type.hpp>
#include <cmath>
#include <limits>

namespace clprog {
namespace {

struct Scalar {
    std::string_view name;
    DataType::Kind kind;
    std::size_t size;
};

using enum DataType::Kind;
constexpr Scalar scalars[] = {{"char", Signed, 1},     {"uchar", Unsigned, 1}, {"short", Signed, 2},
                              {"ushort", Unsigned, 2}, {"int", Signed, 4},     {"uint", Unsigned, 4},
                              {"long", Signed, 8},     {"ulong", Unsigned, 8}, {"half", Float, 2},
                              {"float", Float, 4},     {"double", Float, 8}};

constexpr std::size_t stored_lanes(std::size_t lanes) { return lanes == 3 ? 4 : lanes; }

std::string lane_suffix(std::size_t lanes) { return lanes == 1 ? "" : std::to_string(lanes); }

// IEEE 754 binary16.
constexpr int half_fraction_bits = 10;
constexpr int half_min_exponent = -14;
constexpr unsigned half_sign = 0x8000;
constexpr unsigned half_infinity = 0x7C00;
constexpr unsigned half_nan = 0x7E00;
constexpr double half_overflow = 65520;

unsigned half_magnitude(double value) {
    if (std::isnan(value)) return half_nan;
    if (value >= half_overflow) return half_infinity;
    const int exponent = value > 0 ? std::max(std::ilogb(value), half_min_exponent) : half_min_exponent;
    // The significand's leading 1, and any carry from rounding, add themselves to the exponent field.
    const auto significand = static_cast<unsigned>(std::nearbyint(std::ldexp(value, half_fraction_bits - exponent)));
    return (static_cast<unsigned>(exponent - half_min_exponent) << half_fraction_bits) + significand;
}

}  // namespace

Half::Half(double value)
    : bits(static_cast<std::uint16_t>(half_magnitude(std::abs(value)) | (std::signbit(value) ? half_sign : 0))) {}

Half::operator float() const {
    const unsigned magnitude = bits & ~half_sign;
    float value = std::numeric_limits<float>::quiet_NaN();
    if (magnitude == half_infinity) {
        value = std::numeric_limits<float>::infinity();
    } else if (magnitude < half_infinity) {
        const unsigned steps = std::max(magnitude >> half_fraction_bits, 1U) - 1;
        value = std::ldexp(static_cast<float>(magnitude - (steps << half_fraction_bits)),
                           static_cast<int>(steps) + half_min_exponent - half_fraction_bits);
    }
    return (bits & half_sign) != 0 ? -value : value;
}

std::optional<DataType> DataType::named(std::string_view name) {
    if (name == "void") return DataType{};
    for (const Scalar& scalar : scalars) {
        if (!name.starts_with(scalar.name)) continue;
        for (const std::size_t count : {1U, 2U, 3U, 4U, 8U, 16U}) {
            if (name.substr(scalar.name.size()) != lane_suffix(count)) continue;
            return DataType{scalar.kind, static_cast<std::uint8_t>(count), scalar.size * stored_lanes(count)};
        }
    }
    return std::nullopt;
}

std::string DataType::name() const {
    if (kind == Void) return "void";
    for (const Scalar& scalar : scalars) {
        if (scalar.kind == kind && scalar.size * stored_lanes(lanes) == size) {
            return std::string(scalar.name) + lane_suffix(lanes);
        }
    }
    return (kind == Enum ? "enum of " : "struct of ") + std::to_string(size) + (size == 1 ? " byte" : " bytes");
}

}  // namespace clprog
